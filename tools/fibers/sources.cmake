# For the tools that run juc in virtual time: the library without its platform, and that on fibers.
file(GLOB juc_without_platform CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/executor/src/*/*.cpp)
list(FILTER juc_without_platform EXCLUDE REGEX "/platform\\.cpp$")
file(GLOB fiber_platform CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
