#include "runner/adapter.hpp"
#include "simple_pool.hpp"

namespace runner = poolprobe::runner;

class SimpleAdapter : public runner::Pool {
 public:
  explicit SimpleAdapter(runner::Context& context) : pool_(context.core()) {}

  void execute(runner::Job job) override {
    if (!pool_.post(job)) throw juc::RejectedExecutionException("closed");
  }

  void shutdown() override { pool_.close(); }

  std::optional<std::int64_t> get(const std::string& field) override {
    if (field == "queue_size") return pool_.backlog();
    return std::nullopt;
  }

 private:
  SimplePool pool_;
};

int main(int argc, char** argv) { return runner::subject_main<SimpleAdapter>(argc, argv); }
