#include "threads/last_resort.hpp"

#include <cstdio>
#include <utility>

#include "os/process.hpp"
#include "threads/thread_state.hpp"

namespace juc::detail {

constinit std::atomic<int> searches_for_captured_tasks{0};

namespace {

constinit thread_local struct {
  bool is_moving_a_function = false;
  int depth = 0;
} search;

// A lambda shows nobody its captures, but moving it moves them, and a Task notices being moved.
void abandon_captured_tasks(Task& wrapper) {
  constexpr int kMostWrappers = 16;
  if (search.depth == kMostWrappers) return;
  ++search.depth;
  ++searches_for_captured_tasks;
  const Cleanup however_it_ends([] {
    --searches_for_captured_tasks;
    --search.depth;
  });
  TaskAccess::move_function(wrapper, search.is_moving_a_function);
}

}  // namespace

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
    print(report_of(exception).c_str());
  } catch (const std::bad_alloc&) {
    const auto* error = exception_cast<std::exception>(exception);
    print(error != nullptr ? error->what() : "an exception that is not a std::exception");
  }
}

void abandon_future_of(Task& task) noexcept {
  reporting_exceptions([&] {
    if (const auto future = task.future()) return future->juc_state()->abandon();
    if (Abandonable* stage = TaskAccess::stage_of(task)) return stage->abandon();
    abandon_captured_tasks(task);
  });
}

void note_task_moved(Task& task) noexcept {
  // Tasks that the abandoning itself moves are not inside the wrapper.
  if (!std::exchange(search.is_moving_a_function, false)) return;
  abandon_future_of(task);
  search.is_moving_a_function = true;
}

}  // namespace juc::detail
