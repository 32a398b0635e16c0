# The sanitizers do not follow its fibers, and it runs no real threads for them to check.
if(POOLPROBE_SANITIZE)
  return()
endif()

# The page is compiled in.
file(READ reports/page.html page)
file(CONFIGURE OUTPUT load_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reports/page.html)

# The library as it is shipped, but on fibers. It is linted where it is first compiled.
add_library(load_juc OBJECT ${juc_without_platform} ${fiber_platform})
target_compile_features(load_juc PUBLIC cxx_std_20)
target_include_directories(load_juc PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/executor/include
                                           ${PROJECT_SOURCE_DIR}/executor/src)
set_target_properties(load_juc PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)

file(GLOB play_sources CONFIGURE_DEPENDS play/*.cpp)
add_library(load_play STATIC ${play_sources})
poolprobe_target(load_play)
# Fused multiplications would make a seed's traffic depend on the CPU.
target_compile_options(load_play PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O2>)
target_link_libraries(load_play PRIVATE load_juc PUBLIC poolprobe_harness)

file(GLOB report_sources CONFIGURE_DEPENDS reports/*.cpp)
add_library(load_command STATIC command.cpp sweep.cpp ${report_sources})
poolprobe_target(load_command)
target_include_directories(load_command PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(load_command PUBLIC load_play)

add_executable(poolprobe-load main.cpp)
poolprobe_target(poolprobe-load)
target_compile_options(poolprobe-load PRIVATE -O0)
target_link_libraries(poolprobe-load PRIVATE load_command CLI11::CLI11)
install(TARGETS poolprobe-load DESTINATION ${POOLPROBE_LIBEXECDIR} COMPONENT poolprobe)

if(POOLPROBE_TESTS)
  file(GLOB load_tests CONFIGURE_DEPENDS tests/*_test.cpp)
  poolprobe_test(load_test SOURCES ${load_tests} LIBRARIES load_command)
  add_dependencies(load_test poolprobe poolprobe-load)
endif()
