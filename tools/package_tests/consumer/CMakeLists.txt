# Someone's program that takes juc in the way that VIA names.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(VIA STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(juc GIT_REPOSITORY ${POOLPROBE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(juc)
elseif(VIA STREQUAL "add_subdirectory")
  add_subdirectory(${POOLPROBE_CHECKOUT} juc)
else()
  find_package(juc 0.1 REQUIRED)
endif()

add_executable(app app.cpp)
target_link_libraries(app PRIVATE juc::juc)
