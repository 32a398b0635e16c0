# The reference page's prose is compiled in, so that an installed poolprobe can print it.
file(READ reference.md.in reference_prose)
file(CONFIGURE OUTPUT reference.inc CONTENT "R\"page(@reference_prose@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reference.md.in)

add_library(poolprobe_model STATIC
  cross_check.cpp document.cpp language.cpp meaning.cpp patterns.cpp reference.cpp scenario.cpp
  schema.cpp shape.cpp survey.cpp table_objects.cpp table_stages.cpp table_steps.cpp table_words.cpp
  traits.cpp tree_builder.cpp unroll.cpp wording.cpp load.cpp table_load.cpp)
poolprobe_target(poolprobe_model)
target_include_directories(poolprobe_model PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                                           INTERFACE ${PROJECT_SOURCE_DIR}/probes)
target_link_libraries(poolprobe_model PUBLIC nlohmann_json::nlohmann_json)

if(POOLPROBE_TESTS)
  poolprobe_test(model_test
    SOURCES tests/generated_test.cpp tests/meaning_test.cpp tests/mistakes.cpp tests/refusals_test.cpp
            tests/unroll_test.cpp
    LIBRARIES poolprobe_model)
  target_compile_definitions(model_test PRIVATE POOLPROBE_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
endif()

# `make fuzz-loader` configures with clang and POOLPROBE_SANITIZE=fuzzer-no-link,address,undefined.
# Other builds compile the target without linking it, so that it cannot rot.
if(POOLPROBE_SANITIZE MATCHES fuzzer)
  add_executable(loader_fuzzer fuzz/loader_fuzzer.cpp)
  target_link_options(loader_fuzzer PRIVATE -fsanitize=fuzzer)
elseif(POOLPROBE_TESTS)
  add_library(loader_fuzzer OBJECT fuzz/loader_fuzzer.cpp)
endif()
if(TARGET loader_fuzzer)
  poolprobe_target(loader_fuzzer)
  target_link_libraries(loader_fuzzer PRIVATE poolprobe_model)
endif()
