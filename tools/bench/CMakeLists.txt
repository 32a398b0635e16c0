# Nothing here is part of `all`; the target `bench` builds whatever has its library.
find_package(TBB QUIET)

add_executable(poolprobe-bench EXCLUDE_FROM_ALL main.cpp plan.cpp results.cpp suite_speed.cpp)
poolprobe_target(poolprobe-bench)
target_compile_definitions(poolprobe-bench PRIVATE POOLPROBE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                   POOLPROBE_COMPILER="${CMAKE_CXX_COMPILER}")
target_link_libraries(poolprobe-bench PRIVATE poolprobe_harness)
add_custom_target(bench DEPENDS poolprobe-bench)

function(add_peer name library)
  if(NOT TARGET ${library})
    return()
  endif()
  add_executable(bench-${name} EXCLUDE_FROM_ALL ${name}_peer.cpp ${ARGN})
  target_compile_features(bench-${name} PRIVATE cxx_std_20)
  target_include_directories(bench-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(bench-${name} PRIVATE ${library} Threads::Threads)
  add_dependencies(bench bench-${name})
endfunction()

add_peer(juc juc::juc juc_latency.cpp juc_operations.cpp juc_stages.cpp juc_untuned.cpp)
add_peer(asio Boost::headers)
add_peer(tbb TBB::tbb)
add_peer(folly poolprobe_folly)
