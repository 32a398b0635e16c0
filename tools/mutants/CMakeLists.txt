# Any build with tests proves that each edit still applies. `make mutants` also builds them.
option(POOLPROBE_MUTANTS "Define the targets of the wrong executors" OFF)
if(POOLPROBE_SANITIZE OR NOT (POOLPROBE_TESTS OR POOLPROBE_MUTANTS))
  return()
endif()

set(library ${PROJECT_SOURCE_DIR}/executor/src)
file(GLOB library_files RELATIVE ${library} CONFIGURE_DEPENDS ${library}/*)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/names.txt "")

function(mutant_objects target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  poolprobe_target(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/executor/include)
  target_compile_options(${target} PRIVATE -O0 -w)
endfunction()

function(mutant name edited before after)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library}/${edited})
  file(READ ${library}/${edited} text)
  string(FIND "${text}" "${before}" first)
  string(FIND "${text}" "${before}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last)
    message(SEND_ERROR "The mutant ${name} no longer applies: executor/src/${edited} must hold "
                       "this text exactly once: ${before}")
  endif()
  if(NOT POOLPROBE_MUTANTS)
    return()
  endif()

  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name})
  string(REPLACE "${before}" "${after}" text "${text}")
  file(CONFIGURE OUTPUT ${copy}/${edited} CONTENT "@text@" @ONLY)
  foreach(file IN LISTS library_files)
    if(NOT file STREQUAL edited)
      configure_file(${library}/${file} ${copy}/${file} COPYONLY)
    endif()
    list(APPEND sources ${copy}/${file})
  endforeach()
  file(APPEND ${CMAKE_CURRENT_BINARY_DIR}/names.txt "${name}\n")

  # These objects come ahead of the real library on the link line, which then adds nothing.
  mutant_objects(mutant_${name} ${sources})
  add_executable(mutant-${name} EXCLUDE_FROM_ALL)
  target_link_libraries(mutant-${name} PRIVATE mutant_${name} mutant_main poolprobe_juc_adapter)

  list(FILTER sources EXCLUDE REGEX "/platform\\.cpp$")
  mutant_objects(explored_${name} ${sources})
  target_include_directories(explored_${name} BEFORE PRIVATE ../explorer/seam)
  add_explorer(explore-${name} explored_${name} EXCLUDE_FROM_ALL)
endfunction()

if(POOLPROBE_MUTANTS)
  add_library(mutant_main OBJECT ${PROJECT_SOURCE_DIR}/probes/adapters/juc_main.cpp)
  poolprobe_target(mutant_main)
  target_link_libraries(mutant_main PRIVATE poolprobe_runner)
endif()

include(edits.cmake)
