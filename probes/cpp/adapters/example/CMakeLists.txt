cmake_minimum_required(VERSION 3.21)
project(my_probe CXX)

find_package(poolprobe REQUIRED)
add_executable(my-probe main.cpp)
target_link_libraries(my-probe PRIVATE poolprobe::runner)
