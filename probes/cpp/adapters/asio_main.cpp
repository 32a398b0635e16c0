// poolprobe-asio: Boost.Asio's thread_pool as a subject.
#include <utility>
// Asio 1.81 uses std::exchange without including it.
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "runner/std_future.hpp"

namespace poolprobe::runner {
namespace {

class AsioPool final : public Pool {
 public:
  explicit AsioPool(Context& context) : pool_(thread_count(context)) {}

  void execute(Job job) override { boost::asio::post(pool_, std::move(job)); }

  FuturePtr submit(Job job) override {
    std::packaged_task<std::string()> task(std::move(job));
    auto future = std::make_shared<StdFuture>(task.get_future());
    boost::asio::post(pool_, [task = std::move(task)]() mutable { task(); });
    return future;
  }

  // The only way to finish the queue and end the threads. It waits for them.
  void shutdown() override { pool_.join(); }

  std::vector<JobId> shutdown_now() override {
    pool_.stop();
    return {};  // what was queued stays inside
  }

 private:
  static std::size_t thread_count(Context& context) {
    if (context.core() < 1) throw Unsupported("size below 1");
    return static_cast<std::size_t>(context.core());
  }

  boost::asio::thread_pool pool_;
};

}  // namespace
}  // namespace poolprobe::runner

int main(int argc, char** argv) {
  return poolprobe::runner::subject_main<poolprobe::runner::AsioPool>(argc, argv,
                                                                      {.lacks = {"interruption"}});
}
