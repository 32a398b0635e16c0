# The runner itself is not built here: poolprobe compiles it on demand, so only its users need a JDK.
if(POOLPROBE_TESTS)
  poolprobe_test(java_runner_test SOURCES tests/runner_test.cpp LIBRARIES poolprobe_harness)
endif()
