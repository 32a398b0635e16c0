// poolprobe-juc: runs any JSON scenario on juc.
#include "adapters/juc_pool.hpp"

int main(int argc, char** argv) { return poolprobe::subject_main<poolprobe::JucPool>(argc, argv); }
