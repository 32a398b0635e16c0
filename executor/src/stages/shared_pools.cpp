#include "stages/shared_pools.hpp"

#include <limits>

#include "juc/scheduled_thread_pool_executor.hpp"
#include "juc/stage_executors.hpp"
#include "os/cpus.hpp"
#include "os/mutex_lock.hpp"
#include "os/process.hpp"
#include "pools/replaceable.hpp"
#include "threads/last_resort.hpp"

namespace juc {
namespace detail {
namespace {

constinit thread_local SharedPool* pool_of_this_worker = nullptr;

// An object that is made at its first use in each process. It has no destructor, since its threads
// may be running while the statics are destroyed.
template <class T>
class PerProcess {
 public:
  T& get() {
    Instance* instance = latest_.load();
    while (instance == nullptr || instance->process != cached_process_id) {
      auto made = std::make_unique<Instance>(instance);
      if (latest_.compare_exchange_strong(instance, made.get())) instance = made.release();
    }
    return instance->object;
  }

  // Null if it has not been used.
  T* find() const {
    Instance* instance = latest_.load();
    return instance != nullptr && instance->process == cached_process_id ? &instance->object
                                                                         : nullptr;
  }

  // Lets its threads end, since their code may be about to be unloaded. Queued tasks are kept, not
  // run or destroyed: what they refer to may be gone.
  void retire() {
    // Ample for a worker that is on its way back from a task, and no great delay for an exit.
    constexpr std::chrono::milliseconds kPatience{100};
    T* object = find();
    if (object == nullptr) return;
    ThreadPoolExecutor& pool = object->pool;
    latest_.load()->never_run =
        pool.get_queue().remove_if([](const Task&) { return true; }, BlockingQueue::kAll);
    pool.shutdown();
    if (pool.await_termination(kPatience) && latest_.load()->never_run.empty())
      delete latest_.exchange(nullptr);
  }

 private:
  struct Instance {
    explicit Instance(const Instance* of_parent) : parents(of_parent) {}

    T object;
    const int process = cached_process_id;
    const Instance* const parents;  // stays reachable, or a leak checker would report it
    std::vector<Task> never_run;
  };

  std::atomic<Instance*> latest_{nullptr};
};

struct SharedScheduler {
  SharedScheduler() { pool.set_remove_on_cancel_policy(true); }

  ScheduledThreadPoolExecutor pool{{.thread_factory = named_thread_factory("juc-timer")}};
};

}  // namespace

class SharedPool final : public Executor {
 public:
  ~SharedPool() override { refuse_stages(); }

  void execute(Task task) override {
    if (is_decorated()) task = decorated(std::move(task), *decorator_.get());
    pool.execute(std::move(task));
  }

  bool is_decorated() const { return is_decorated_.load(); }

  void set_decorator(TaskDecorator decorator) {
    const bool is_set = static_cast<bool>(decorator);
    decorator_.set(is_set ? std::move(decorator) : std::identity());
    is_decorated_.store(is_set);
  }

  // Shrinking wakes every idle worker, so it waits until half of the spare ones can go. They leave
  // after the keep-alive.
  void count_waiters(int change) {
    const MutexLock lock(resizing_);
    waiters_ += change;
    if (waiters_ <= spare_workers_ && waiters_ > spare_workers_ / 2) return;
    spare_workers_ = waiters_;
    pool.set_core_pool_size(processors_ + spare_workers_);
  }

 private:
  ThreadFactory make_factory() {
    return [this, named = named_thread_factory("juc-shared")](Task worker_loop) {
      return named([this, loop = std::move(worker_loop)]() mutable {
        pool_of_this_worker = this;
        loop();
      });
    };
  }

  const int processors_ = available_processors();
  Mutex resizing_;
  int waiters_ JUC_GUARDED_BY(resizing_) = 0;
  int spare_workers_ JUC_GUARDED_BY(resizing_) = 0;
  std::atomic<bool> is_decorated_{false};
  Replaceable<TaskDecorator> decorator_{std::identity()};

 public:
  ThreadPoolExecutor pool{{.core_pool_size = processors_,
                           .maximum_pool_size = std::numeric_limits<int>::max(),
                           .keep_alive = std::chrono::seconds(2),
                           .thread_factory = make_factory(),
                           .name = "juc-shared"}};
};

namespace {

constinit PerProcess<SharedPool> the_shared_pool;
constinit PerProcess<SharedScheduler> the_shared_scheduler;

// Before the hooks of priority 101, which free what the pools use.
[[gnu::destructor(102)]] void retire_shared_pools() {
  reporting_exceptions([] { the_shared_scheduler.retire(); });
  reporting_exceptions([] { the_shared_pool.retire(); });
}

}  // namespace

bool is_on_shared_pool() {
  return pool_of_this_worker != nullptr && pool_of_this_worker == the_shared_pool.find();
}

bool is_plain_shared_pool(const Executor& executor) {
  const SharedPool* pool = the_shared_pool.find();
  return &executor == pool && !pool->is_decorated();
}

SpareWorker::SpareWorker() : pool_(is_on_shared_pool() ? pool_of_this_worker : nullptr) {
  if (pool_ == nullptr) return;
  Cleanup if_no_thread_starts([this] { pool_->count_waiters(-1); });
  pool_->count_waiters(+1);
  // A submitter that saw the old size may queue its task after the look that resizing takes.
  pool_->pool.prestart_core_thread();
  if_no_thread_starts.dismiss();
}

SpareWorker::~SpareWorker() {
  if (pool_ != nullptr) pool_->count_waiters(-1);
}

}  // namespace detail

int available_processors() { return detail::count_usable_cpus(); }

Executor& shared_pool() { return detail::the_shared_pool.get(); }

void set_shared_pool_decorator(TaskDecorator decorator) {
  detail::the_shared_pool.get().set_decorator(std::move(decorator));
}

ScheduledExecutorService& shared_scheduler() { return detail::the_shared_scheduler.get().pool; }

}  // namespace juc
