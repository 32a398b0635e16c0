"""Wrong executors written by hand, each the library with one edit.

A row is a name, a file in executor/src, text that occurs there once, and its
replacement.
"""

EDITS = [
    # Admission
    ("grows_before_queueing", "pools/pool_admission.cpp",
     "if (seen.workers() < core_size())",
     "if (add_worker(task, max_size_)) return true; if (false)"),
    ("reuses_an_idle_worker_below_core", "pools/pool_admission.cpp",
     "if (seen.workers() < core_size())",
     "if (seen.workers() < core_size() && read_roster([](auto& r) { "
     "return r.busy_count() == r.size(); }))"),
    ("never_grows_past_core", "pools/pool_admission.cpp",
     "return add_worker(task, max_size_);",
     "return add_worker(task, core_size_);"),
    ("grows_one_past_max", "pools/pool_admission.cpp",
     "seen.workers() >= std::min",
     "seen.workers() - (&limit == &max_size_ && first_task) >= std::min"),
    ("count_checked_then_raised", "pools/pool_admission.cpp",
     "} while (!control_.try_change_count(seen, +1));",
     "} while (false); while (!control_.try_change_count(seen, +1)) {}"),
    ("no_recheck_after_offer", "pools/pool_admission.cpp",
     "task = remove(ticket);", ""),
    ("no_worker_for_a_queued_task", "pools/pool_admission.cpp",
     "if (seen.workers() == 0)", "if (false)"),
    ("accepts_after_shutdown", "pools/pool_admission.cpp",
     "if (!seen.is_running() || !queue_->offer(task))",
     "if (seen.state() == RunState::kShutdown && queue_->offer(task)) "
     "return true; if (!seen.is_running() || !queue_->offer(task))"),
    ("no_recheck_after_the_factory", "pools/pool_admission.cpp",
     "if (seen.is_stopped() || (!seen.is_running() && "
     "worker->first_task)) return false;",
     ""),
    ("failed_start_keeps_its_place", "pools/pool_admission.cpp",
     "control_.decrement_count();", ""),
    ("remove_does_not_terminate", "pools/pool_admission.cpp",
     "Task task = queue().remove(ticket);",
     "Task task = queue().remove(ticket); if (task) return task;"),
    ("purge_drops_every_future", "pools/pool_admission.cpp",
     " && future->status() == FutureState::kCancelled;",
     ";"),

    # Rejection
    ("caller_runs_after_shutdown", "pools/rejection_policies.cpp",
     "if (!pool.is_shutdown()) task();", "task();"),
    ("drops_the_newest", "pools/rejection_policies.cpp",
     "pool.get_queue().poll() ? 0 : fruitless + 1", "fruitless + 1"),
    ("discard_oldest_after_shutdown", "pools/rejection_policies.cpp",
     " && !pool.is_shutdown();)", ";)"),
    ("discarded_futures_cancelled", "pools/rejection_policies.cpp",
     "(Task /*task*/, ThreadPoolExecutor& /*pool*/) const {}",
     "(Task task, ThreadPoolExecutor&) const { if (task.future()) "
     "task.future()->cancel(false); }"),

    # Workers
    ("no_replacement_worker", "pools/pool_worker.cpp",
     "if (killed || is_short_of_workers())",
     "if (!killed && is_short_of_workers())"),
    ("replacement_only_below_core", "pools/pool_worker.cpp",
     "if (killed || is_short_of_workers())", "if (is_short_of_workers())"),
    ("last_worker_leaves_without_looking", "pools/pool_worker.cpp",
     "if (killed || is_short_of_workers())", "if (killed)"),
    ("swallows_exceptions", "pools/pool_worker.cpp",
     "run_with_hooks(task);",
     "try { run_with_hooks(task); } catch (...) {}"),
    ("leaks_an_interrupt", "pools/pool_worker.cpp",
     "self.clear_interrupt();", ""),
    ("clears_the_interrupt_of_shutdown_now", "pools/pool_worker.cpp",
     "if (control().is_stopped())", "if (false)"),
    ("after_execute_skipped_on_a_throw", "pools/pool_worker.cpp",
     "hooks_.after_execute(task, thrown);", ""),
    ("core_workers_time_out", "pools/pool_worker.cpp",
     "if (others < workers_kept())",
     "if (others < workers_kept() && keep_alive() == Duration())"),
    ("core_timeout_ignored", "pools/pool_worker.cpp",
     "if (others < workers_kept())", "if (others < core_size())"),
    ("an_interrupt_counts_as_a_timeout", "pools/pool_worker.cpp",
     "wait_has_expired = false;  //", "wait_has_expired = true;  //"),
    ("excess_workers_drain_the_queue", "pools/pool_worker.cpp",
     "seen.is_stopped() || seen.workers() > max_size() ||",
     "seen.is_stopped() ||"),

    # Resizing
    ("raising_core_starts_nobody", "pools/pool_sizing.cpp",
     "int tasks_waiting = queue().size();", "int tasks_waiting = 0;"),
    ("lowering_max_wakes_nobody", "pools/pool_sizing.cpp",
     "if (control().workers() > size) interrupt_idle_workers();", ""),
    ("shorter_keep_alive_wakes_nobody", "pools/pool_sizing.cpp",
     "if (keep_alive < keep_alive_.exchange(keep_alive))",
     "keep_alive_.store(keep_alive); if (false)"),

    # Shutdown
    ("shutdown_drops_the_queue", "pools/pool_shutdown.cpp",
     "roster_.interrupt_idle();",
     "roster_.interrupt_idle(); queue_->drain(BlockingQueue::kAll);"),
    ("shutdown_interrupts_busy_workers", "pools/pool_shutdown.cpp",
     "roster_.interrupt_idle();", "roster_.interrupt_all();"),
    ("shutdown_now_spares_busy_workers", "pools/pool_shutdown.cpp",
     "roster_.interrupt_all();", "roster_.interrupt_idle();"),
    ("shutdown_now_cancels_futures", "pools/pool_shutdown.cpp",
     "return tasks;",
     "for (auto& task : tasks) { if (task.future()) "
     "task.future()->cancel(false); } return tasks;"),
    ("shutdown_now_returns_newest_first", "pools/pool_shutdown.cpp",
     "return tasks;", "std::ranges::reverse(tasks); return tasks;"),
    ("terminated_before_its_hook", "pools/pool_shutdown.cpp",
     "try_change_state(seen, RunState::kTidying)",
     "try_change_state(seen, RunState::kTerminated)"),
    ("terminated_runs_twice", "pools/pool_shutdown.cpp",
     "if (!control_.try_change_state(seen, RunState::kTidying)) continue;",
     "control_.advance_to(RunState::kTidying);"),
    ("shutdown_does_not_spread", "pools/pool_shutdown.cpp",
     "roster_.interrupt_first_if_idle();", ""),
    ("state_goes_backwards", "pools/control_word.hpp",
     "seen.state() < state && !try_change_state",
     "(seen.state() < state || seen.state() == RunState::kStop) && "
     "!try_change_state"),

    # Queues
    ("lifo_wake_up", "queues/idle_takers.hpp",
     "sleepers_.push_back(waiter);", "sleepers_.push_front(waiter);"),
    ("lost_wake_up", "queues/idle_takers.hpp",
     "must_sleep = !queue.has_more_than(0);", "must_sleep = true;"),
    ("burst_wakes_one_worker", "queues/idle_takers.hpp",
     "queue.has_more_than(stand_ins_)", "false"),
    ("capacity_off_by_one", "queues/fifo_queue.cpp",
     "if (added - tail_.other_count >= capacity_) return refusal;",
     "if (added - tail_.other_count > capacity_) return refusal;"),
    ("hand_off_always_fair", "queues/hand_off_queue.cpp",
     "fair_ ? list->push_back(waiter) : list->push_front(waiter);",
     "list->push_back(waiter);"),
    ("highest_priority_first", "queues/sorted_tasks.hpp",
     "a.priority < b.priority", "a.priority > b.priority"),
    ("timeout_beats_a_hand_off", "threads/waiter.cpp",
     "return thread.park(kNever, /*interruptible=*/false);",
     "thread.park(kNever, false); if (item != nullptr) item->reset(); "
     "return false;"),

    # Futures
    ("cancel_always_interrupts", "futures/future_state.cpp",
     "if (interrupt && (word", "if ((word"),
    ("running_task_cannot_be_cancelled", "futures/future_state.cpp",
     "    do {\n      if (status_of(word) != kPending) return false;",
     "do { if ((word & ~kHasWaiters) != kPending) return false;"),
    ("cancels_interrupt_comes_late", "futures/future_state.cpp",
     "const MutexLock wait_for_the_interrupt(mutex_);", ""),
    ("get_misses_the_result", "futures/future_state.cpp",
     "if (status_of(word_.fetch_or(kHasWaiters)) != kPending) return true;",
     "word_.fetch_or(kHasWaiters);"),
    ("timed_get_cancels", "futures/future_state.cpp",
     "require_success(Duration timeout) {\n  if (!wait_for(timeout))",
     "require_success(Duration timeout) { "
     "if (!wait_for(timeout) && cancel(true))"),
    ("invoke_leaves_tasks_running", "pools/executor_service.cpp",
     "state->cancel(/*interrupt=*/true);", "state->cancel(false);"),

    # Timers
    ("fixed_rate_acts_as_fixed_delay", "pools/timer_pool.cpp",
     "repeat_ == Timing::kAtFixedRate ? due() : due_now();", "due_now();"),
    ("fixed_delay_acts_as_fixed_rate", "pools/timer_pool.cpp",
     "repeat_ == Timing::kAtFixedRate ? due() : due_now();", "due();"),
    ("cancelled_timers_always_removed", "pools/timer_pool.cpp",
     "if (pool_->removes_on_cancel_.load())", ""),
    ("periodic_tasks_outlive_shutdown", "pools/timer_pool.cpp",
     "timer.is_periodic() ? keeps_periodic() :",
     "timer.is_periodic() ? keeps_delayed() :"),
    ("no_recheck_after_queueing_a_timer", "pools/timer_pool.cpp",
     "if (!may_run(timer) && withdraw(timer))", "if (false)"),
    ("earlier_timer_wakes_nobody", "queues/delay_queue.cpp",
     "if (heap_.front().node == &node && !wakes_in_time) {",
     "if (heap_.size() == 1) {"),

    # Several waiters
    ("cancel_wakes_one_waiter", "futures/future_state.cpp",
     "    }\n    lock.wake_all(waiters_);",
     "} if (!waiters_.empty()) lock.wake_first(waiters_);"),

    # Deadlines that span events
    ("invoke_any_restarts_its_timeout", "pools/executor_service.cpp",
     "time_left = detail::time_until(deadline);", ""),
    ("fixed_delay_forgets_a_late_start", "pools/timer_pool.cpp",
     "} else if (future_.run_and_stay_pending()) {\n"
     "      const DueTime from = repeat_ == Timing::kAtFixedRate ? due() : "
     "due_now();",
     "} else if (auto start = due_now(); future_.run_and_stay_pending()) {"
     "const DueTime from = due() + "
     "(repeat_ == Timing::kAtFixedRate ? 0 : due_now() - start);"),

    # Large times
    ("timeouts_in_32_bit_millis", "os/platform.hpp",
     "if (timeout <= Duration()) return 0;",
     "timeout = std::chrono::milliseconds("
     "static_cast<std::int32_t>((timeout.nanos() + 999999) / 1000000));"
     "if (timeout <= Duration()) return 0;"),

    # Scale
    ("shutdown_now_returns_64", "pools/pool_shutdown.cpp",
     "return tasks;",
     "if (tasks.size() > 64) tasks.resize(64); return tasks;"),

    # Deep structures
    ("removal_never_sifts_up", "queues/timer_heap.cpp",
     "while (hole > 0 && entry <",
     "while (hole > 0 && hole + 1 == size() && entry <"),

    # Stages
    ("dependents_oldest_first", "stages/stage.cpp",
     "Link* link = links_.pop_newest();\n  may_have_links_",
     "Link* link = links_.pop_oldest(); may_have_links_"),
    ("nested_dependents_newest_first", "stages/stage.cpp",
     "link = next.pop_oldest();",
     "link = next.pop_newest();"),
    ("failure_wrapped_again", "stages/stage.cpp",
     "if (exception_cast<CompletionException>(failure) != nullptr)",
     "if (false)"),
    ("failure_passed_on_bare", "stages/stage.cpp",
     "{.failure = wrapped(failure())}",
     "{.failure = failure()}"),
    ("second_cancel_is_false", "stages/stage.cpp",
     "exception_cast<CancellationException>(failure()) != nullptr",
     "false"),
    ("vain_complete_serves_nobody", "stages/stage.cpp",
     "if (!is_nested) first = take_newest();",
     "if (!has_won) return false; if (!is_nested) first = take_newest();"),
    ("attach_checks_before_locking", "stages/stage.cpp",
     "attach(Link& link) {\n  const MutexLock lock(mutex_);\n"
     "  if (status_.load(std::memory_order_relaxed) != kPending) "
     "return false;",
     "attach(Link& link) { if (is_done()) return false; "
     "const MutexLock lock(mutex_);"),
    ("attach_to_a_finished_source", "stages/stage.cpp",
     "  if (status_.load(std::memory_order_relaxed) != kPending) "
     "return false;\n  links_.push",
     "  links_.push"),
    ("rejection_reaches_the_completer", "stages/step.cpp",
     "if (!refusal) return {};",
     "if (!refusal) return {}; std::rethrow_exception(refusal);"),
    ("cancelled_stage_still_runs", "stages/step.cpp",
     "if (status() != kPending) return;",
     ""),
    ("both_fails_early", "stages/step.cpp",
     "if (rules_.sources != Rules::kAll)\n    return first",
     "if (rules_.sources != Rules::kAll || (first && first->failure()))"
     " return first"),
    ("second_failure_wins", "stages/step.cpp",
     "call.first.status() == kFailed ? call.first : call.second",
     "call.second.status() == kFailed ? call.second : call.first"),
    ("watcher_replaces_a_failure", "stages/step.cpp",
     " || (rules_.result == Rules::kTheSources && source.failure())",
     ""),
    ("either_is_claimed_twice", "stages/step.cpp",
     "if (!is_claimed_) {",
     "if (!is_claimed_ || rules_.sources == Rules::kEither) {"),
    ("late_source_is_not_kept", "stages/step.cpp",
     "if (!has_let_go_ && !input.kept)",
     "if (!has_let_go_ && !input.kept && (!is_claimed_ || chosen.first))"),
    ("worker_helps_no_source", "stages/step.cpp",
     "if (source) source->serve();",
     ""),
    ("join_is_interruptible", "stages/waiting.cpp",
     "/*interruptible=*/false);",
     "/*interruptible=*/true);"),
    ("get_keeps_the_wrapper", "stages/waiting.cpp",
     "has_cause ? wrapper->get_cause() : failure()",
     "has_cause ? failure() : failure()"),
    ("all_of_ignores_an_odd_one_out", "stages/stage_graphs.cpp",
     "sources.subspan(middle)",
     "sources.subspan(middle, sources.size() / 4 * 2)"),
]
