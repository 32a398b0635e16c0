// What named_thread_factory returns. A pool that has no name of its own takes this one's prefix.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "juc/thread.hpp"

namespace juc::detail {

struct NamedThreadFactory {
  std::optional<ThreadSpec> operator()(Task worker_loop) const;

  std::string prefix;
  UncaughtExceptionHandler handler;
  std::shared_ptr<std::atomic<std::int64_t>> made = std::make_shared<std::atomic<std::int64_t>>();
};

}  // namespace juc::detail
