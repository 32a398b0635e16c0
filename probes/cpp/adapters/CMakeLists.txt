add_library(poolprobe_juc_adapter OBJECT juc_pool.cpp juc_queue.cpp juc_setup.cpp juc_stages.cpp)
poolprobe_target(poolprobe_juc_adapter)
target_link_libraries(poolprobe_juc_adapter PUBLIC poolprobe_runner)

add_executable(poolprobe-juc juc_main.cpp)
poolprobe_program(poolprobe-juc)
target_link_libraries(poolprobe-juc PRIVATE poolprobe_juc_adapter)

add_executable(poolprobe-example example/main.cpp)
poolprobe_target(poolprobe-example)
target_link_libraries(poolprobe-example PRIVATE poolprobe_runner)

# Other people's pools are not ours to sanitize.
if(POOLPROBE_SANITIZE)
  return()
endif()

add_executable(poolprobe-asio asio_main.cpp)
poolprobe_program(poolprobe-asio)
target_link_libraries(poolprobe-asio PRIVATE poolprobe_runner Boost::headers)

# folly's own CMake package asks for dozens of others that these two programs do not need.
find_library(POOLPROBE_FOLLY folly)
if(POOLPROBE_FOLLY)
  add_library(poolprobe_folly INTERFACE)
  find_path(POOLPROBE_FOLLY_HEADERS folly/Executor.h REQUIRED)
  target_include_directories(poolprobe_folly SYSTEM INTERFACE ${POOLPROBE_FOLLY_HEADERS})
  target_compile_definitions(poolprobe_folly INTERFACE GLOG_USE_GLOG_EXPORT)
  foreach(library folly glog gflags fmt boost_context jemalloc)
    find_library(POOLPROBE_LIBRARY_${library} ${library} REQUIRED)
    target_link_libraries(poolprobe_folly INTERFACE ${POOLPROBE_LIBRARY_${library}})
  endforeach()

  add_executable(poolprobe-folly folly_main.cpp)
  poolprobe_target(poolprobe-folly)
  target_link_libraries(poolprobe-folly PRIVATE poolprobe_runner poolprobe_folly)
  install(TARGETS poolprobe-folly DESTINATION ${POOLPROBE_LIBEXECDIR} COMPONENT poolprobe)
endif()
