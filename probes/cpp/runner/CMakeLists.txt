file(GLOB runner_sources CONFIGURE_DEPENDS *.cpp)
add_library(poolprobe_runner STATIC ${runner_sources})
add_library(poolprobe::runner ALIAS poolprobe_runner)
poolprobe_target(poolprobe_runner)
# An adapter needs one header, which includes no JSON.
target_include_directories(poolprobe_runner INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/probes/cpp>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/poolprobe>)
target_link_libraries(poolprobe_runner PUBLIC juc $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(poolprobe_runner PROPERTIES EXPORT_NAME runner POSITION_INDEPENDENT_CODE ON)

set(traits_file ${PROJECT_SOURCE_DIR}/probes/traits.json)
file(READ ${traits_file} traits)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/traits.inc CONTENT "R\"json(@traits@)json\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${traits_file})
target_include_directories(poolprobe_runner PRIVATE ${PROJECT_BINARY_DIR}/generated)

install(TARGETS poolprobe_runner EXPORT poolprobe-targets COMPONENT poolprobe)
install(FILES adapter.hpp std_future.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/poolprobe/runner
        COMPONENT poolprobe)

if(POOLPROBE_TESTS)
  # A subject whose pool is chosen by its name, for the cases that juc never shows.
  add_executable(odd-pools tests/odd_pools.cpp)
  poolprobe_target(odd-pools)
  target_link_libraries(odd-pools PRIVATE poolprobe_runner)
  poolprobe_test(runner_test SOURCES tests/clock_test.cpp LIBRARIES poolprobe_runner)
endif()
