# The explorer compiles these again, against its own seam.
add_library(poolprobe_juc_adapter OBJECT juc_pool.cpp juc_queue.cpp juc_setup.cpp)
poolprobe_target(poolprobe_juc_adapter)
target_link_libraries(poolprobe_juc_adapter PUBLIC poolprobe_runner)

add_executable(poolprobe-juc juc_main.cpp)
poolprobe_program(poolprobe-juc)
target_link_libraries(poolprobe-juc PRIVATE poolprobe_juc_adapter)
