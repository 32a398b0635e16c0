# A sanitized library cannot be loaded into an interpreter that was built without the sanitizer.
if(POOLPROBE_SANITIZE)
  return()
endif()

file(GLOB c_interface_sources CONFIGURE_DEPENDS *.cpp)
add_library(poolprobe_c SHARED ${c_interface_sources})
add_library(poolprobe::c ALIAS poolprobe_c)
poolprobe_target(poolprobe_c)
target_include_directories(poolprobe_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(poolprobe_c PRIVATE poolprobe_runner)
target_link_options(poolprobe_c PRIVATE LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# SOVERSION is the header's POOLPROBE_INTERFACE. Its users need no C++ standard.
set_target_properties(poolprobe_c PROPERTIES
  OUTPUT_NAME poolprobe EXPORT_NAME c SOVERSION 1 INTERFACE_COMPILE_FEATURES ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(BUILD_SHARED_LIBS)
  set_target_properties(poolprobe_c PROPERTIES INSTALL_RPATH $ORIGIN)
endif()

install(TARGETS poolprobe_c EXPORT poolprobe-targets COMPONENT poolprobe)
install(FILES poolprobe.h TYPE INCLUDE COMPONENT poolprobe)

if(POOLPROBE_TESTS)
  enable_language(C)
  add_executable(plain-c-pool tests/plain_c_pool.c)
  set_target_properties(plain-c-pool PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(plain-c-pool PRIVATE poolprobe_c)
endif()
