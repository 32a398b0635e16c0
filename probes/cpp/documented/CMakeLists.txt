# These run for microseconds, so they are not worth optimising.
add_library(poolprobe_documented OBJECT probe.cpp)
poolprobe_target(poolprobe_documented)
target_compile_options(poolprobe_documented PRIVATE -O0)
target_link_libraries(poolprobe_documented PUBLIC poolprobe_runner)

foreach(topic shutdown exceptions caller_runs discard_oldest keep_alive admission)
  add_executable(probe-${topic} ${topic}.cpp)
  poolprobe_program(probe-${topic})
  target_compile_options(probe-${topic} PRIVATE -O0)
  target_link_libraries(probe-${topic} PRIVATE poolprobe_documented)
endforeach()
