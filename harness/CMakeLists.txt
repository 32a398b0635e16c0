find_package(Boost 1.81 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)

set(POOLPROBE_GSON_JAR /usr/share/java/gson.jar CACHE FILEPATH "Gson, for the Java runner")
file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/poolprobe)
file(RELATIVE_PATH bin_to_libexec ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_LIBEXECDIR}/poolprobe)

file(RELATIVE_PATH libexec_to_bin ${CMAKE_INSTALL_FULL_LIBEXECDIR}/poolprobe
     ${CMAKE_INSTALL_FULL_BINDIR})

# The report's page is compiled in.
file(READ reports/page.html page)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reports/page.html)

add_library(poolprobe_harness STATIC
  commands/capture.cpp commands/check.cpp commands/commands.cpp commands/list.cpp commands/run.cpp
  reports/html_report.cpp reports/json_report.cpp reports/junit_report.cpp reports/score.cpp
  reports/table.cpp reports/terminal_report.cpp reports/timeline.cpp
  subjects/answer.cpp subjects/jdk.cpp subjects/subject.cpp
  suite/corpus.cpp suite/difference.cpp suite/documented.cpp suite/expected.cpp
  suite/known_failures.cpp suite/result.cpp suite/schedule.cpp suite/steps.cpp suite/transcript.cpp
  system/cleanup.cpp system/files.cpp system/launch.cpp system/layout.cpp system/process.cpp
  system/terminal.cpp system/text.cpp)
poolprobe_target(poolprobe_harness)
target_include_directories(poolprobe_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(poolprobe_harness
  PRIVATE POOLPROBE_LIBEXEC_TO_BIN="${libexec_to_bin}"
          POOLPROBE_CHECKOUT="${PROJECT_SOURCE_DIR}" POOLPROBE_GSON_JAR="${POOLPROBE_GSON_JAR}"
  PUBLIC POOLPROBE_BIN_TO_DATA="${bin_to_data}" POOLPROBE_BIN_TO_LIBEXEC="${bin_to_libexec}"
         POOLPROBE_VERSION="${PROJECT_VERSION}")
# Boost's own test for vfork uses feature macros that glibc has since dropped.
set_source_files_properties(system/launch.cpp PROPERTIES
  COMPILE_DEFINITIONS "BOOST_PROCESS_USE_STD_FS;BOOST_POSIX_HAS_VFORK=1")
target_link_libraries(poolprobe_harness
  PUBLIC poolprobe_model fmt::fmt pugixml::pugixml Threads::Threads PRIVATE Boost::headers)

add_executable(poolprobe main.cpp)
poolprobe_target(poolprobe)
# Parsing a command line takes no time, but optimising CLI11 does.
target_compile_options(poolprobe PRIVATE -O0)
target_link_libraries(poolprobe PRIVATE poolprobe_harness CLI11::CLI11)
install(TARGETS poolprobe RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT poolprobe)

add_subdirectory(fuzz)

if(POOLPROBE_TESTS)
  poolprobe_test(harness_test
    SOURCES tests/bundled_test.cpp tests/capture_test.cpp tests/check_test.cpp
            tests/commands_test.cpp tests/known_failures_test.cpp tests/process_test.cpp
            tests/reports_test.cpp tests/units_test.cpp
    LIBRARIES poolprobe_harness)
  add_dependencies(harness_test poolprobe)
endif()
