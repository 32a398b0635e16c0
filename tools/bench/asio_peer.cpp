// Boost.Asio's thread_pool.
#include <utility>
// Asio 1.81 uses std::exchange without including it.
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <deque>
#include <future>

#include "tools/bench/workloads.hpp"

namespace bench {
namespace {

namespace asio = boost::asio;

struct AsioPool {
  explicit AsioPool(int workers) : pool(static_cast<std::size_t>(workers)) {}
  ~AsioPool() { pool.join(); }

  template <class F>
  void execute(F function) {
    asio::post(pool, std::move(function));
  }

  template <class F>
  auto submit(F function) {
    std::packaged_task<std::size_t()> task(std::move(function));
    auto future = task.get_future();
    execute([task = std::move(task)]() mutable { task(); });
    return future;
  }

  asio::thread_pool pool;
};

// Naming the executor's type spares each timer a type-erased one.
using Timer = asio::steady_timer::rebind_executor<asio::thread_pool::executor_type>::other;

Result timers_cancelled(const Request& request) {
  AsioPool asio(request.workers);
  Marks marks(request.count);
  std::deque<Timer> timers;
  const double start = nanos();
  for (std::size_t i = 0; i < request.count; ++i) {
    timers.emplace_back(asio.pool.get_executor(), 1h + scrambled_delay(i, request.parameter))
        .async_wait([mark = marks.at(i)](boost::system::error_code) { Marks::add(mark); });
  }
  for (Timer& timer : timers) require(timer.cancel() == 1, "the timer was cancelled");
  timers.clear();
  return {(marks.await_all() - start) / static_cast<double>(request.count)};
}

Result timers_fired(const Request& request) {
  AsioPool asio(request.workers);
  std::deque<Timer> timers;
  return throughput(request, [&](Marks::Mark* mark) {
    timers.emplace_back(asio.pool.get_executor(), scrambled_delay(timers.size(), request.parameter))
        .async_wait([mark](boost::system::error_code) { Marks::add(mark); });
  });
}

}  // namespace
}  // namespace bench

int main() {
  bench::Workloads workloads = bench::common_workloads<bench::AsioPool>();
  workloads["timers_cancelled"] = bench::timers_cancelled;
  workloads["timers_fired"] = bench::timers_fired;
  return bench::serve(workloads);
}
