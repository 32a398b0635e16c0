#include "threads/last_resort.hpp"

#include <cstdio>

#include "os/process.hpp"
#include "threads/thread_state.hpp"

namespace juc::detail {

std::exception_ptr thread_was_ended() noexcept {
  return exception_from([] {
    throw IllegalStateException("the task's thread was ended by pthread_exit or pthread_cancel");
  });
}

void print_uncaught(const std::exception_ptr& exception) noexcept {
  const ThreadState* thread = platform::thread_slot();
  const auto print = [thread](const char* message) {
    const NoCancellation printing_is_a_cancellation_point;
    std::fprintf(stderr, "Exception in thread \"%s\": %s\n",
                 thread != nullptr ? thread->name().c_str() : platform::get_thread_name().c_str(),
                 message);
  };
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    print(error.what());
  } catch (...) {
    print("an exception that is not a std::exception");
  }
}

void abandon_future_of(const Task& task) noexcept {
  if (const auto future = task.future()) {
    reporting_exceptions([&] { future->juc_state()->abandon(); });
  }
}

}  // namespace juc::detail
