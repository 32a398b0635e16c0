# The sanitizers do not follow its fibers, and it runs no real threads for them to check.
if(POOLPROBE_SANITIZE)
  return()
endif()

# Whatever includes juc is compiled again, with seam/ ahead of the library's own headers.
function(explorer_part name)
  add_library(${name} OBJECT ${ARGN})
  poolprobe_target(${name})
  target_include_directories(${name} BEFORE PRIVATE seam ${PROJECT_SOURCE_DIR}/executor/include
                                                   ${PROJECT_SOURCE_DIR}/executor/src)
  target_link_libraries(${name} PRIVATE poolprobe_harness)
endfunction()

explorer_part(explorer_juc ${juc_without_platform})
# This keeps exported functions from being inlined, so that a trace can name them.
set_target_properties(explorer_juc PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB runner CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/probes/cpp/runner/*.cpp
     ${PROJECT_SOURCE_DIR}/probes/cpp/adapters/juc_*.cpp)
list(FILTER runner EXCLUDE REGEX "(_main|/settling)\\.cpp$")
explorer_part(explorer_runner ${runner})
target_include_directories(explorer_runner PRIVATE ${PROJECT_BINARY_DIR}/generated)
# Both are linted, and built file by file, where they are first compiled.
set_target_properties(explorer_juc explorer_runner PROPERTIES
                      UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)

explorer_part(explorer_core command.cpp execution.cpp invariants.cpp scheduler.cpp search.cpp
              stage_invariants.cpp strategy.cpp trace.cpp ${fiber_platform})

add_library(explorer_main OBJECT main.cpp)
poolprobe_target(explorer_main)
target_compile_options(explorer_main PRIVATE -O0)
target_link_libraries(explorer_main PRIVATE poolprobe_harness CLI11::CLI11)

# add_explorer(NAME LIBRARY_OBJECTS): the explorer around one build of the library.
function(add_explorer name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} explorer_runner explorer_core explorer_main
                                        poolprobe_harness ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

add_explorer(poolprobe-explore explorer_juc)
install(TARGETS poolprobe-explore DESTINATION ${POOLPROBE_LIBEXECDIR} COMPONENT poolprobe)

if(POOLPROBE_TESTS)
  add_test(NAME explore_races COMMAND poolprobe explore ${PROJECT_SOURCE_DIR}/probes/races --brief)
  add_test(NAME explore_corpus COMMAND poolprobe explore ${PROJECT_SOURCE_DIR}/probes/scenarios
                                       --max-schedules 2000 --random 50 --brief)
  poolprobe_test(explorer_test SOURCES tests/explore_test.cpp tests/strategy_test.cpp strategy.cpp
                 LIBRARIES poolprobe_harness)
  add_dependencies(explorer_test poolprobe poolprobe-explore)
endif()
