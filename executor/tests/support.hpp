// What the library's tests share. None of it depends on timing: a wrong pool makes a test hang.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "juc/juc.hpp"

namespace juc {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr Duration kForever = Duration::forever();

// Holds a task until it is opened.
class Gate {
 public:
  auto task() {
    return [this] {
      entered_.count_down();
      open_.await_uninterruptibly();
    };
  }
  void await_entry() { entered_.await(); }
  void open() { open_.count_down(); }

 private:
  CountDownLatch entered_{1};
  CountDownLatch open_{1};
};

template <class Condition>
void eventually(Condition condition) {
  while (!condition()) std::this_thread::yield();
}

inline Task numbered(std::int64_t id, std::int64_t priority = 0) {
  return labelled({id, priority}, [] {});
}

inline std::vector<std::int64_t> ids_of(const std::vector<Task>& tasks) {
  std::vector<std::int64_t> ids;
  ids.reserve(tasks.size());
  for (const Task& task : tasks) ids.push_back(task.label().id);
  return ids;
}

// Runs each task on the thread that gives it.
struct DirectExecutor final : Executor {
  void execute(Task task) override { task(); }
};

// Whether the stage has failed with an E, inside any wrappers.
template <class E>
bool has_failed_with(const AnyCompletableFuture& stage) {
  return exception_cast<E>(unwrapped(stage.exception_now())) != nullptr;
}

// On a stack this small, a few thousand links would overflow it.
inline void on_a_small_stack(Task body) {
  Thread::start({.body = std::move(body), .stack_size = 1}).join();
}

inline ThreadFactory no_threads() {
  return [](const Task&) { return std::nullopt; };
}

}  // namespace juc
