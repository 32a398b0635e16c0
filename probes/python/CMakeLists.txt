if(NOT TARGET poolprobe_c)
  return()
endif()

# The module looks for the library beside itself, so both trees have a link there.
set(modules poolprobe.py thread_pool_executor.py)
set(library libpoolprobe.so.1)
foreach(module IN LISTS modules)
  configure_file(${module} ${PROJECT_BINARY_DIR}/python/${module} COPYONLY)
endforeach()
file(CREATE_LINK ../lib/${library} ${PROJECT_BINARY_DIR}/python/${library} SYMBOLIC)

file(RELATIVE_PATH modules_to_lib ${CMAKE_INSTALL_FULL_DATADIR}/poolprobe/python
     ${CMAKE_INSTALL_FULL_LIBDIR})
file(CREATE_LINK ${modules_to_lib}/${library} ${CMAKE_CURRENT_BINARY_DIR}/${library} SYMBOLIC)
install(FILES ${modules} ${CMAKE_CURRENT_BINARY_DIR}/${library}
        DESTINATION ${POOLPROBE_DATADIR}/python COMPONENT poolprobe)
