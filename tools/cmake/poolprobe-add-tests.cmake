# poolprobe_add_tests(NAME [SUBJECT target-or-program [argument...]]
#                     [SCENARIOS dir EXPECTED dir] [KNOWN_FAILURES file] [OPTIONS option...])
#
# Adds the test NAME/TOPIC/SCENARIO for each scenario, and NAME for the folder as a whole.
# Relative paths start at the calling CMakeLists.txt. OPTIONS go to every `poolprobe check`.
function(poolprobe_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SCENARIOS;EXPECTED;KNOWN_FAILURES" "SUBJECT;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "poolprobe_add_tests: unknown, or without a value: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()

  set(check "${poolprobe_EXECUTABLE}" check ${arg_OPTIONS})
  if(DEFINED arg_SCENARIOS AND DEFINED arg_EXPECTED)
    list(APPEND check --scenarios "${arg_SCENARIOS}" --expected "${arg_EXPECTED}")
    get_filename_component(scenarios "${arg_SCENARIOS}" ABSOLUTE)
  elseif(DEFINED arg_SCENARIOS OR DEFINED arg_EXPECTED)
    message(FATAL_ERROR "poolprobe_add_tests: give both SCENARIOS and EXPECTED, or neither")
  else()
    set(scenarios "${poolprobe_DATA_DIR}/scenarios")
  endif()
  if(DEFINED arg_KNOWN_FAILURES)
    list(APPEND check --known-failures "${arg_KNOWN_FAILURES}")
  endif()
  if(DEFINED arg_SUBJECT)
    list(POP_FRONT arg_SUBJECT program)
    if(TARGET "${program}")
      set(program "$<TARGET_FILE:${program}>")
    endif()
    list(PREPEND arg_SUBJECT "${program}")
    # --subject takes a shell command, in which each word must stay one word.
    list(TRANSFORM arg_SUBJECT REPLACE "'" "'\\\\''")
    list(JOIN arg_SUBJECT "' '" words)
    list(APPEND check --subject "'${words}'")
  endif()

  # Only the whole run sees an orphaned expected file, or that nothing at all was compared.
  add_test(NAME "${name}" COMMAND ${check} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

  file(GLOB files RELATIVE "${scenarios}" CONFIGURE_DEPENDS "${scenarios}/*/*.json")
  list(FILTER files EXCLUDE REGEX "(^|/)\\.")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "\\.json$" "" id "${file}")
    add_test(NAME "${name}/${id}" COMMAND ${check} --verbose -- "${id}"
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    # Unsupported, partial and known failures are neither a pass nor a failure.
    set_tests_properties("${name}/${id}" PROPERTIES
                         SKIP_REGULAR_EXPRESSION "\n0 passed, 0 failed\n$")
  endforeach()
endfunction()
