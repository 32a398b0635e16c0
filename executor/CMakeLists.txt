find_package(Threads REQUIRED)

file(GLOB juc_sources CONFIGURE_DEPENDS src/*/*.cpp)
add_library(juc ${juc_sources})
add_library(juc::juc ALIAS juc)
target_compile_features(juc PUBLIC cxx_std_20)
target_include_directories(juc PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(juc PRIVATE src)
target_link_libraries(juc PUBLIC Threads::Threads)
# One unit lets the compiler inline across the files on a task's path.
target_compile_options(juc PRIVATE -fno-semantic-interposition)
set_target_properties(juc PROPERTIES
  UNITY_BUILD ${POOLPROBE_UNITY} UNITY_BUILD_BATCH_SIZE 0 POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  set(juc_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/juc)
  write_basic_package_version_file(juc-config-version.cmake COMPATIBILITY SameMajorVersion)
  file(RELATIVE_PATH juc_pc_to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(juc.pc.in juc.pc @ONLY)

  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME juc)
  install(TARGETS juc EXPORT juc-targets)
  install(DIRECTORY include/juc TYPE INCLUDE)
  install(EXPORT juc-targets NAMESPACE juc:: DESTINATION ${juc_package_dir})
  install(FILES juc-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/juc-config-version.cmake
          DESTINATION ${juc_package_dir})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/juc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

if(POOLPROBE_TESTS)
  file(GLOB juc_test_sources CONFIGURE_DEPENDS tests/*.cpp)
  # The same library with its invariants asserted, so that `juc` itself stays as it is shipped.
  # A sanitizer build asserts them anyway, and a shared one is there to test the shared library.
  set(juc_under_test juc)
  if(NOT POOLPROBE_SANITIZE AND NOT BUILD_SHARED_LIBS)
    set(juc_under_test juc_asserting)
    add_library(juc_asserting STATIC ${juc_sources})
    target_compile_features(juc_asserting PUBLIC cxx_std_20)
    target_compile_definitions(juc_asserting PRIVATE JUC_ASSERTIONS)
    target_include_directories(juc_asserting PUBLIC include PRIVATE src)
    target_link_libraries(juc_asserting PUBLIC Threads::Threads)
    set_target_properties(juc_asserting PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  endif()
  poolprobe_test(juc_tests SOURCES ${juc_test_sources} LIBRARIES ${juc_under_test} ${CMAKE_DL_LIBS})
  target_include_directories(juc_tests PRIVATE src)

  # A sanitizer has an allocator of its own, and keeps modules loaded.
  if(NOT POOLPROBE_SANITIZE AND NOT BUILD_SHARED_LIBS)
    add_library(juc_plug_in MODULE tests/plug_in/plug_in.cpp)
    target_link_libraries(juc_plug_in PRIVATE juc)
    target_link_options(juc_plug_in PRIVATE
                        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/tests/plug_in/exports.map)
    target_compile_definitions(juc_tests PRIVATE JUC_PLUG_IN="$<TARGET_FILE:juc_plug_in>")
    add_dependencies(juc_tests juc_plug_in)

    poolprobe_test(juc_memory_tests LIBRARIES juc
                   SOURCES tests/memory/footprint_test.cpp tests/memory/out_of_memory_test.cpp)
  endif()
endif()
