# Settings that every target of this project shares. None of them reaches a consumer.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                      -Wno-missing-field-initializers $<$<BOOL:${POOLPROBE_WERROR}>:-Werror>)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH libexec_to_lib ${CMAKE_INSTALL_FULL_LIBEXECDIR}/poolprobe
         ${CMAKE_INSTALL_FULL_LIBDIR})
    set(CMAKE_INSTALL_RPATH "$ORIGIN/${libexec_to_lib}")
  endif()
  if(POOLPROBE_SANITIZE)
    add_compile_options(-fsanitize=${POOLPROBE_SANITIZE} -fno-sanitize-recover=all -g1)
    add_compile_definitions(JUC_ASSERTIONS)
    add_link_options(-fsanitize=${POOLPROBE_SANITIZE})
  endif()
endif()

if(POOLPROBE_TESTS)
  enable_testing()
  # A test that this machine cannot run adds a line to this file, which CTest prints at the end.
  set(POOLPROBE_SKIPPED ${PROJECT_BINARY_DIR}/skipped.txt)
  file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
       "set(CTEST_CUSTOM_PRE_TEST \"truncate --size=0 \\\"${POOLPROBE_SKIPPED}\\\"\")\n"
       "set(CTEST_CUSTOM_POST_TEST \"sort --unique \\\"${POOLPROBE_SKIPPED}\\\"\")\n")
endif()

set(POOLPROBE_LIBEXECDIR ${CMAKE_INSTALL_LIBEXECDIR}/poolprobe)
set(POOLPROBE_DATADIR ${CMAKE_INSTALL_DATADIR}/poolprobe)

# A target of the suite. Its JSON templates cost far more to compile than to run, so its sources
# are compiled as one unit, at -O1. If it compiles juc's sources again, as the explorer does, their
# invariants are asserted.
function(poolprobe_target name)
  target_compile_definitions(${name} PRIVATE JUC_ASSERTIONS)
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/probes
                                             ${PROJECT_SOURCE_DIR}/probes/cpp)
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${POOLPROBE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# A program that the harness launches. It starts once for each scenario, and loading libstdc++
# would take a third of its time.
function(poolprobe_program name)
  poolprobe_target(${name})
  if(NOT POOLPROBE_SANITIZE AND NOT BUILD_SHARED_LIBS)
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  install(TARGETS ${name} DESTINATION ${POOLPROBE_LIBEXECDIR} COMPONENT poolprobe ${ARGN})
endfunction()

# poolprobe_test(NAME SOURCES ... LIBRARIES ...): a GoogleTest program, run as one CTest test.
function(poolprobe_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  poolprobe_target(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE POOLPROBE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             POOLPROBE_BIN_DIR="${PROJECT_BINARY_DIR}/bin"
                                             POOLPROBE_SKIPPED="${POOLPROBE_SKIPPED}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
