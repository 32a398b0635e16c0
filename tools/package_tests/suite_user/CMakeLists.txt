# Someone's project that tests its pools with the installed suite.
cmake_minimum_required(VERSION 3.21)
project(suite_user CXX)

enable_testing()
find_package(poolprobe 0.1 REQUIRED)
add_executable(my-probe main.cpp)
target_link_libraries(my-probe PRIVATE poolprobe::runner)
poolprobe_add_tests(mine SUBJECT my-probe SCENARIOS scenarios EXPECTED expected)

poolprobe_add_tests(bundled)
poolprobe_add_tests(quoted SUBJECT sh -c [[echo '{"observations": {}}' # it's $0]] "two words"
                    SCENARIOS scenarios EXPECTED expected KNOWN_FAILURES known.json)
