# Tests of what users get: the set-up, the packages and the samples in the docs. They build
# programs of their own, which could not link with sanitized libraries.
if(NOT POOLPROBE_TESTS OR POOLPROBE_SANITIZE)
  return()
endif()

set(environment SOURCE_DIR=${PROJECT_SOURCE_DIR} BUILD_DIR=${PROJECT_BINARY_DIR}
                PREFIX=${CMAKE_CURRENT_BINARY_DIR}/unpacked/usr
                SKIPPED=${POOLPROBE_SKIPPED} XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

function(script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600
                       SKIP_RETURN_CODE 77)
endfunction()

foreach(script setup run_samples unpack installed juc_installed juc_subproject suite_user
               wrong_uses)
  script_test(package/${script} ${script})
endforeach()
set_tests_properties(package/unpack PROPERTIES FIXTURES_SETUP unpacked)
set_tests_properties(package/installed package/juc_installed package/suite_user
                     PROPERTIES FIXTURES_REQUIRED unpacked)

script_test(package/order_service order_service)
set_tests_properties(package/order_service PROPERTIES FIXTURES_REQUIRED unpacked)

file(GLOB pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
  script_test(samples/${page} docs ${page})
  set_tests_properties(samples/${page} PROPERTIES FIXTURES_REQUIRED unpacked)
endforeach()
