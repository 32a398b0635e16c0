add_executable(poolprobe-varied main.cpp varied_executor.cpp)
poolprobe_program(poolprobe-varied)
target_link_libraries(poolprobe-varied PRIVATE poolprobe_juc_adapter)
