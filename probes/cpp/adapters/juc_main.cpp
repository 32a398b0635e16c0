// poolprobe-juc: runs any JSON scenario on juc.
#include "adapters/juc_pool.hpp"

int main(int argc, char** argv) {
  return poolprobe::runner::subject_main<poolprobe::runner::JucPool>(argc, argv);
}
