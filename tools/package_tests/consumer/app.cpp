#include <iostream>
#include <juc/juc.hpp>

int main() {
  const auto pool = juc::Executors::new_fixed_thread_pool(2);
  std::cout << pool->submit([] { return 6 * 7; }).get() << '\n';
}
