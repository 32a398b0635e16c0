# main.py compiles the library itself. This tells it what else each of its programs is made of.
if(POOLPROBE_SANITIZE OR BUILD_SHARED_LIBS OR NOT POOLPROBE_TESTS)
  return()
endif()

set(gtest "$<TARGET_FILE:GTest::gtest_main>;$<TARGET_FILE:GTest::gmock>;$<TARGET_FILE:GTest::gtest>")
set(explorer "")
foreach(part explorer_runner explorer_core explorer_main)
  string(APPEND explorer "$<TARGET_OBJECTS:${part}>;")
endforeach()
string(APPEND explorer "$<TARGET_FILE:poolprobe_harness>;$<TARGET_FILE:poolprobe_model>")
file(GENERATE OUTPUT recipe.json CONTENT "{
  \"compiler\": \"${CMAKE_CXX_COMPILER}\",
  \"programs\": {
    \"probe\": \"$<TARGET_FILE:poolprobe_runner>\",
    \"explorer\": \"${explorer}\",
    \"tests\": \"${gtest}\",
    \"memory_tests\": \"${gtest}\"
  }
}
")
add_custom_target(mutants)
add_dependencies(mutants poolprobe poolprobe-explore poolprobe_runner)

# Each chosen edit still applies, and survivors.txt names no mutant that has gone.
add_test(NAME mutant_lists COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/main.py
                                   ${PROJECT_BINARY_DIR} --list --count 1)
