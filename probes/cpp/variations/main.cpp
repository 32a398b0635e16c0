// poolprobe-varied NAME,NAME... FILE: runs a scenario on juc with those variations.
// poolprobe-varied: lists the variations, as JSON.
#include <sys/resource.h>

#include <atomic>
#include <cstdlib>

#include "adapters/juc_pool.hpp"
#include "runner/outcome.hpp"
#include "variations/varied_executor.hpp"

namespace poolprobe::variations {
namespace {

using runner::FuturePtr;
using runner::Job;

class VariedFuture final : public runner::Future {
 public:
  VariedFuture(const Chosen& chosen, FuturePtr inner,
               std::shared_ptr<std::atomic<bool>> has_started)
      : chosen_(chosen), inner_(std::move(inner)), has_started_(std::move(has_started)) {}

  std::optional<std::string> get(runner::Timeout timeout) override { return inner_->get(timeout); }
  State state() override { return inner_->state(); }
  void run() override { inner_->run(); }

  bool cancel(bool interrupt) override {
    if (chosen_.contains(kCancelsOnlyQueued) && *has_started_) return false;
    return inner_->cancel(interrupt && !chosen_.contains(kNeverInterrupts) &&
                          !chosen_.contains(kCancelNeverInterrupts));
  }

  // What juc's adapter made, for the calls that hand a future back to it.
  static Future* unwrapped(Future* future) {
    const auto* varied = dynamic_cast<VariedFuture*>(future);
    return varied != nullptr ? varied->inner_.get() : future;
  }

 private:
  const Chosen& chosen_;
  const FuturePtr inner_;
  const std::shared_ptr<std::atomic<bool>> has_started_;
};

// The variations that wrap a task or its future.
class VariedPool final : public runner::JucPool {
 public:
  VariedPool(const Chosen& chosen, runner::Context& context)
      : JucPool(context,
                [&chosen](juc::PoolOptions options) {
                  if (chosen.contains(kSurvivesAndReports))
                    options.thread_factory = noting_handlers(std::move(options.thread_factory));
                  return make_varied_executor(chosen, std::move(options));
                }),
        chosen_(chosen) {}

  void execute(Job job) override {
    job.body = [this, body = with_inherited_flag(std::move(job.body)),
                submitter = juc::Thread::current()]() -> std::string {
      try {
        return body();
      } catch (...) {
        const bool is_on_a_worker = juc::Thread::current() != submitter;
        if (!is_on_a_worker || !survives(std::current_exception())) throw;
        return "";
      }
    };
    JucPool::execute(std::move(job));
  }

  FuturePtr submit(Job job) override {
    const auto has_started = std::make_shared<std::atomic<bool>>();
    job.body = [has_started, body = with_inherited_flag(std::move(job.body))] {
      *has_started = true;
      return body();
    };
    return std::make_shared<VariedFuture>(chosen_, JucPool::submit(std::move(job)), has_started);
  }

  void execute_future(runner::Future& future) override {
    JucPool::execute_future(*VariedFuture::unwrapped(&future));
  }

  bool remove(runner::JobId job, runner::Future* future) override {
    return JucPool::remove(job, VariedFuture::unwrapped(future));
  }

  bool queue_remove(runner::JobId job, runner::Future* future) override {
    return JucPool::queue_remove(job, VariedFuture::unwrapped(future));
  }

 private:
  using Body = std::function<std::string()>;
  using Handler = decltype(juc::ThreadSpec::uncaught_exception_handler);

  static Handler& handler_of_this_thread() {
    thread_local Handler handler;
    return handler;
  }

  static juc::ThreadFactory noting_handlers(juc::ThreadFactory factory) {
    return [factory = std::move(factory)](juc::Task loop) {
      const auto handler = std::make_shared<Handler>();
      auto spec = factory([handler, loop = std::move(loop)]() mutable {
        handler_of_this_thread() = *handler;
        loop();
      });
      if (spec) *handler = spec->uncaught_exception_handler;
      return spec;
    };
  }

  bool survives(const std::exception_ptr& thrown) const {
    if (chosen_.contains(kDiesOfExceptions)) std::abort();
    const Handler& handler = handler_of_this_thread();
    if (handler) handler(juc::Thread::current(), thrown);
    return handler || chosen_.contains(kSurvivesExceptions);
  }

  Body with_inherited_flag(Body body) const {
    if (!chosen_.contains(kKeepsInterruptFlag)) return body;
    return [body = std::move(body)] {
      thread_local bool was_left_set = false;
      if (std::exchange(was_left_set, false)) juc::this_thread::interrupt();
      std::string value = body();
      was_left_set = juc::this_thread::is_interrupted();
      return value;
    };
  }

  const Chosen& chosen_;
};

void list_variations() {
  runner::Json list;
  for (const Description& each : kDescriptions)
    list.push_back({{"name", each.name}, {"words", each.words}, {"lack", each.lack}});
  runner::print_answer(list);
}

Chosen variations_named(const std::string& names) {
  Chosen chosen;
  for (const Description& each : kDescriptions) {
    if (("," + names + ",").find("," + std::string(each.name) + ",") != std::string::npos)
      chosen.insert(each.variation);
  }
  return chosen;
}

}  // namespace
}  // namespace poolprobe::variations

int main(int argc, char** argv) {
  using namespace poolprobe::variations;
  if (argc < 2) {
    list_variations();
    return 0;
  }
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);  // one variation aborts, and must leave no core file
  const Chosen chosen = variations_named(argv[1]);
  return poolprobe::runner::subject_main(argc - 1, argv + 1, [&chosen](auto& context) {
    return std::make_unique<VariedPool>(chosen, context);
  });
}
