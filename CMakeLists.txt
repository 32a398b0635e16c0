cmake_minimum_required(VERSION 3.21)
project(poolprobe VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "A conformance suite for thread pools, judged by JDK 17")

# As someone's subproject this is the library juc alone, with no dependency and no flags.
option(POOLPROBE_SUITE "Build the conformance suite as well as juc" ${PROJECT_IS_TOP_LEVEL})
option(POOLPROBE_TESTS "Build the tests; needs GoogleTest and a JDK" OFF)
option(POOLPROBE_UNITY "Compile each target as one unit: quicker to build, and juc runs faster" ON)
option(POOLPROBE_WERROR "Treat warnings as errors" OFF)
set(POOLPROBE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as thread or address,undefined")

include(GNUInstallDirs)
include(tools/cmake/dependencies.cmake)
include(tools/cmake/targets.cmake)
include(tools/fibers/sources.cmake)

add_subdirectory(executor)
if(POOLPROBE_SUITE)
  foreach(part probes/model probes/cpp/runner probes/cpp/documented probes/cpp/adapters
               probes/cpp/variations probes/c probes/python harness tools/explorer tools/load
               tools/soak tools/bench tools/mutants tools/package_tests)
    add_subdirectory(${part})
  endforeach()
  include(tools/cmake/package.cmake)
endif()
