# What is installed beside the programs, which each have their own rule, and the Debian package.

install(FILES probes/traits.json DESTINATION ${CMAKE_INSTALL_DATADIR}/poolprobe COMPONENT poolprobe)
install(DIRECTORY probes/scenarios probes/races probes/java expected
        DESTINATION ${POOLPROBE_DATADIR} COMPONENT poolprobe)
install(FILES docs/scenario.schema.json docs/load.schema.json
        DESTINATION ${POOLPROBE_DATADIR} COMPONENT poolprobe)
install(DIRECTORY docs/ TYPE DOC COMPONENT poolprobe)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/poolprobe)
configure_package_config_file(tools/cmake/poolprobe-config.cmake.in package/poolprobe-config.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_BINDIR POOLPROBE_DATADIR)
write_basic_package_version_file(package/poolprobe-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/poolprobe-config.cmake
              ${PROJECT_BINARY_DIR}/package/poolprobe-config-version.cmake
              tools/cmake/poolprobe-add-tests.cmake
        DESTINATION ${package_dir} COMPONENT poolprobe)
install(EXPORT poolprobe-targets NAMESPACE poolprobe:: DESTINATION ${package_dir} COMPONENT poolprobe)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The poolprobe project")
  set(CPACK_PACKAGE_DESCRIPTION
      "Runs scenarios on a thread pool and compares them with what JDK 17 did.\n\
Includes juc, a C++20 executor that behaves like ThreadPoolExecutor.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # For `capture` and `--jdk`.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openjdk-17-jdk-headless, libgoogle-gson-java")
  include(CPack)
endif()
