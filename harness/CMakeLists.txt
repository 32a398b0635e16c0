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

file(GLOB harness_sources CONFIGURE_DEPENDS
     commands/*.cpp reports/*.cpp subjects/*.cpp suite/*.cpp system/*.cpp)
add_library(poolprobe_harness STATIC ${harness_sources})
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

add_library(poolprobe_main OBJECT main.cpp)
poolprobe_target(poolprobe_main)
# Parsing a command line takes no time, but optimising CLI11 does.
target_compile_options(poolprobe_main PRIVATE -O0)
target_link_libraries(poolprobe_main PUBLIC poolprobe_harness PRIVATE CLI11::CLI11)

add_executable(poolprobe)
target_link_libraries(poolprobe PRIVATE poolprobe_main)
install(TARGETS poolprobe RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT poolprobe)

add_subdirectory(fuzz)

if(POOLPROBE_TESTS)
  add_executable(poolprobe-faulty tests/faulty_system.cpp)
  poolprobe_target(poolprobe-faulty)
  target_link_libraries(poolprobe-faulty PRIVATE poolprobe_main)
  target_link_options(poolprobe-faulty PRIVATE
                      LINKER:--wrap=vfork,--wrap=kill,--wrap=waitpid,--wrap=syscall)

  file(GLOB harness_tests CONFIGURE_DEPENDS tests/*_test.cpp)
  poolprobe_test(harness_test SOURCES ${harness_tests} LIBRARIES poolprobe_harness)
  add_dependencies(harness_test poolprobe poolprobe-faulty poolprobe-juc poolprobe-varied
                   poolprobe-example odd-pools)
  if(TARGET poolprobe_c)
    add_dependencies(harness_test poolprobe_c plain-c-pool)
  endif()
endif()
