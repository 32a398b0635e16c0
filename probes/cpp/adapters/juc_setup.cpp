// Makes, configures and reads juc's pools as a scenario says.
#include "adapters/juc_pool.hpp"

namespace poolprobe::runner {
namespace {

juc::ThreadFactory factory_from(ThreadMaker make) {
  return [make = std::move(make)](juc::Task worker_loop) -> std::optional<juc::ThreadSpec> {
    // A real failure: no address space has room for this.
    constexpr std::size_t kImpossibleStack = std::size_t{1} << 60;
    const std::shared_ptr<WorkerThread> thread = make();
    if (!thread) return std::nullopt;
    return juc::ThreadSpec{
        .name = thread->name(),
        .body =
            [thread, loop = std::move(worker_loop)]() mutable {
              thread->enter();
              loop();
            },
        .uncaught_exception_handler = [&worker = *thread](auto&, auto& e) { worker.uncaught(e); },
        .stack_size = thread->must_fail_to_start() ? kImpossibleStack : 0};
  };
}

juc::Hooks hooks_from(Context& context) {
  return {
      .before_execute = [hook = context.before_execute()](auto& task) { hook(task.label().id); },
      .after_execute = [hook = context.after_execute()](auto& task,
                                                        auto& e) { hook(task.label().id, e); },
      .terminated = context.terminated()};
}

}  // namespace

JucPool::JucPool(Context& context, const Constructor& construct)
    : context_(context),
      custom_handler_(context.rejected()),
      service_(make_service(construct)),
      executor_(dynamic_cast<juc::ThreadPoolExecutor*>(service_.get())),
      scheduler_(dynamic_cast<juc::ScheduledExecutorService*>(service_.get())),
      completions_(*service_) {}

std::unique_ptr<juc::ExecutorService> JucPool::make_service(const Constructor& construct) {
  using juc::Executors;
  const std::string kind = context_.kind();
  juc::ThreadFactory factory = factory_from(context_.thread_factory());
  if (construct && kind == "fixed")
    return construct(
        {.core_pool_size = context_.core(), .keep_alive = {}, .thread_factory = factory});
  if (construct && kind == "cached") {
    return construct({.core_pool_size = 0,
                      .maximum_pool_size = std::numeric_limits<int>::max(),
                      .queue = std::make_unique<juc::SynchronousQueue>(),
                      .thread_factory = factory});
  }
  if (kind == "fixed") return Executors::new_fixed_thread_pool(context_.core(), factory);
  if (kind == "cached") return Executors::new_cached_thread_pool(factory);
  if (kind == "single") return Executors::new_single_thread_executor(factory);
  if (kind == "single_scheduled") return Executors::new_single_thread_scheduled_executor(factory);
  if (kind == "scheduled") {
    return std::make_unique<juc::ScheduledThreadPoolExecutor>(
        juc::ScheduledPoolOptions{.core_pool_size = context_.core(),
                                  .thread_factory = factory,
                                  .handler = handler_for(context_.policy()),
                                  .hooks = hooks_from(context_)});
  }
  juc::PoolOptions options{.core_pool_size = context_.core(),
                           .maximum_pool_size = context_.max(),
                           .keep_alive = context_.keep_alive(),
                           .queue = make_hooked_queue(context_, tickets_),
                           .thread_factory = factory,
                           .handler = handler_for(context_.policy()),
                           .hooks = hooks_from(context_)};
  auto pool = construct ? construct(std::move(options))
                        : std::make_unique<juc::ThreadPoolExecutor>(std::move(options));
  pool->allow_core_thread_time_out(context_.allow_core_timeout());
  return pool;
}

juc::RejectedExecutionHandler JucPool::handler_for(const std::string& policy) {
  if (policy == "abort") return juc::AbortPolicy();
  juc::RejectedExecutionHandler handler = [this](juc::Task task, juc::ThreadPoolExecutor& pool) {
    custom_handler_(task.label().id, task.future().has_value(), [&](Timeout timeout) {
      return pool.get_queue().offer_for(task, timeout.value_or(juc::Duration::forever()));
    });
  };
  if (policy == "caller_runs") handler = juc::CallerRunsPolicy();
  if (policy == "discard") handler = juc::DiscardPolicy();
  if (policy == "discard_oldest") handler = juc::DiscardOldestPolicy();
  return [this, handler](juc::Task task, juc::ThreadPoolExecutor& pool) {
    context_.may_drop(task.label().id);
    handler(std::move(task), pool);
  };
}

void JucPool::set_policy(const std::string& policy) {
  executor_->set_rejected_execution_handler(handler_for(policy));
}

void JucPool::set_factory(ThreadMaker factory) {
  executor_->set_thread_factory(factory_from(std::move(factory)));
}

void JucPool::set(const std::string& key, std::int64_t value) {
  const bool on = value != 0;
  if (key == "core") return executor_->set_core_pool_size(static_cast<int>(value));
  if (key == "max") return executor_->set_maximum_pool_size(static_cast<int>(value));
  if (key == "keep_alive_ms")
    return executor_->set_keep_alive_time(std::chrono::milliseconds(value));
  if (key == "allow_core_timeout") return executor_->allow_core_thread_time_out(on);
  auto& timers = dynamic_cast<juc::ScheduledThreadPoolExecutor&>(*executor_);
  if (key == "remove_on_cancel") return timers.set_remove_on_cancel_policy(on);
  if (key == "run_delayed_after_shutdown") {
    return timers.set_execute_existing_delayed_tasks_after_shutdown_policy(on);
  }
  if (key == "run_periodic_after_shutdown") {
    return timers.set_continue_existing_periodic_tasks_after_shutdown_policy(on);
  }
  Pool::set(key, value);
}

std::optional<std::int64_t> JucPool::get(const std::string& field) {
  if (field == "is_shutdown") return service_->is_shutdown();
  if (field == "is_terminated") return service_->is_terminated();
  if (executor_ == nullptr) return std::nullopt;
  const juc::ThreadPoolExecutor& pool = *executor_;
  if (field == "is_terminating") return pool.is_terminating();
  if (field == "pool_size") return pool.get_pool_size();
  if (field == "active_count") return pool.get_active_count();
  if (field == "largest_pool_size") return pool.get_largest_pool_size();
  if (field == "task_count") return pool.get_task_count();
  if (field == "completed_task_count") return pool.get_completed_task_count();
  if (field == "core") return pool.get_core_pool_size();
  if (field == "max") return pool.get_maximum_pool_size();
  if (field == "allow_core_timeout") return pool.allows_core_thread_time_out();
  if (field == "queue_size") return pool.get_queue().size();
  if (field == "remaining_capacity") return pool.get_queue().remaining_capacity();
  if (field == "keep_alive_ms") {
    return pool.get_keep_alive_time().as<std::chrono::milliseconds>().count();
  }
  return std::nullopt;
}

}  // namespace poolprobe::runner
