add_library(poolprobe_fuzz STATIC
  command.cpp draft.cpp edits.cpp generator.cpp graph.cpp moves_pool.cpp moves_submit.cpp
  moves_tasks.cpp referee.cpp set_up.cpp shrink.cpp timed.cpp wide_tasks.cpp wide_waits.cpp)
poolprobe_target(poolprobe_fuzz)
target_link_libraries(poolprobe_fuzz PUBLIC poolprobe_harness)
target_link_libraries(poolprobe_main PUBLIC poolprobe_fuzz)

if(POOLPROBE_TESTS)
  poolprobe_test(fuzz_test
    SOURCES tests/command_test.cpp tests/generator_test.cpp tests/referee_test.cpp
    LIBRARIES poolprobe_fuzz)
  add_dependencies(fuzz_test poolprobe)
endif()
