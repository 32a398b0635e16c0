#include "juc/executors.hpp"

#include <limits>
#include <utility>

namespace juc {
namespace {

// Hides a pool's setters, even from dynamic_cast.
template <class Inner>
class Unconfigurable : public virtual ExecutorService {
 public:
  template <class Options>
  explicit Unconfigurable(Options options) : pool_(std::move(options)) {}
  ~Unconfigurable() override { close(); }

  void execute(Task task) override { pool_.execute(std::move(task)); }
  void shutdown() override { pool_.shutdown(); }
  std::vector<Task> shutdown_now() override { return pool_.shutdown_now(); }
  bool is_shutdown() const override { return pool_.is_shutdown(); }
  bool is_terminated() const override { return pool_.is_terminated(); }
  bool await_termination(Duration timeout) override { return pool_.await_termination(timeout); }
  std::string to_string() const override { return pool_.to_string(); }

 protected:
  void close() noexcept {
    refuse_stages();
    pool_.close();
  }

  struct Closable : Inner {
    using Inner::close;
    using Inner::Inner;
  };

  Closable pool_;

 private:
  void abandon_unlisted_tasks() override { abandon_unlisted_tasks_of(pool_); }
};

class SingleScheduled final : public Unconfigurable<ScheduledThreadPoolExecutor>,
                              public ScheduledExecutorService {
 public:
  using Unconfigurable::Unconfigurable;
  // Tasks may still call the overrides of this class.
  ~SingleScheduled() override { close(); }

 private:
  void schedule_state(const detail::FutureRef& state, const detail::Timing& timing) override {
    schedule_on(pool_, state, timing);
  }
};

PoolOptions fixed_options(int threads, ThreadFactory factory, TaskDecorator decorator) {
  return {.core_pool_size = threads,
          .keep_alive = {},
          .thread_factory = std::move(factory),
          .task_decorator = std::move(decorator)};
}

}  // namespace

std::unique_ptr<ThreadPoolExecutor> Executors::new_fixed_thread_pool(int threads,
                                                                     ThreadFactory factory,
                                                                     TaskDecorator decorator) {
  return std::make_unique<ThreadPoolExecutor>(
      fixed_options(threads, std::move(factory), std::move(decorator)));
}

std::unique_ptr<ThreadPoolExecutor> Executors::new_cached_thread_pool(ThreadFactory factory,
                                                                      TaskDecorator decorator) {
  return std::make_unique<ThreadPoolExecutor>(
      PoolOptions{.core_pool_size = 0,
                  .maximum_pool_size = std::numeric_limits<int>::max(),
                  .queue = std::make_unique<SynchronousQueue>(),
                  .thread_factory = std::move(factory),
                  .task_decorator = std::move(decorator)});
}

std::unique_ptr<ScheduledThreadPoolExecutor> Executors::new_scheduled_thread_pool(
    int core_pool_size, ThreadFactory factory, TaskDecorator decorator) {
  return std::make_unique<ScheduledThreadPoolExecutor>(
      ScheduledPoolOptions{.core_pool_size = core_pool_size,
                           .thread_factory = std::move(factory),
                           .task_decorator = std::move(decorator)});
}

std::unique_ptr<ExecutorService> Executors::new_single_thread_executor(ThreadFactory factory,
                                                                       TaskDecorator decorator) {
  return std::make_unique<Unconfigurable<ThreadPoolExecutor>>(
      fixed_options(1, std::move(factory), std::move(decorator)));
}

std::unique_ptr<ScheduledExecutorService> Executors::new_single_thread_scheduled_executor(
    ThreadFactory factory, TaskDecorator decorator) {
  return std::make_unique<SingleScheduled>(ScheduledPoolOptions{
      .thread_factory = std::move(factory), .task_decorator = std::move(decorator)});
}

}  // namespace juc
