// The ways in which a draft grows. A move that would break one of the draft's rules adds nothing.
#pragma once

#include "harness/fuzz/draft.hpp"

namespace poolprobe::fuzz {

// Chooses the theme, the pools and the hooks that stand for the whole scenario.
void set_up(Draft& draft);
std::string choose_policy(Draft& draft, const PoolPlan& pool);

// New tasks: moves_submit.cpp.
void start_agent(Draft& draft, PoolPlan& pool);
void hand_over(Draft& draft, PoolPlan& pool);
void execute_again(Draft& draft, PoolPlan& pool);
void schedule_timer(Draft& draft, PoolPlan& pool);
void insert_directly(Draft& draft, PoolPlan& pool);
void invoke_one(Draft& draft, PoolPlan& pool);
void invoke_several(Draft& draft, PoolPlan& pool);
void pin_submitter(Draft& draft, PoolPlan& pool);

// Tasks, futures and threads that exist: moves_tasks.cpp.
void open_gate(Draft& draft, PoolPlan& pool);
void use_semaphore(Draft& draft, PoolPlan& pool);
void cancel_future(Draft& draft, PoolPlan& pool);
void use_future(Draft& draft, PoolPlan& pool);
void remove_task(Draft& draft, PoolPlan& pool);
void read_queue(Draft& draft, PoolPlan& pool);
void await_queue(Draft& draft, PoolPlan& pool);
void take_completion(Draft& draft, PoolPlan& pool);
void interrupt_thread(Draft& draft, PoolPlan& pool);

// The pool's settings and its end: moves_pool.cpp.
void lengthen_scheduled_keep_alive(Draft& draft, PoolPlan& pool);
void resize(Draft& draft, PoolPlan& pool);
void change_timeouts(Draft& draft, PoolPlan& pool);
void change_policy(Draft& draft, PoolPlan& pool);
void change_timer_policy(Draft& draft, PoolPlan& pool);
void prestart(Draft& draft, PoolPlan& pool);
void shut_down(Draft& draft, PoolPlan& pool);
void stop_now(Draft& draft, PoolPlan& pool);
void after_stop(Draft& draft, PoolPlan& pool);

}  // namespace poolprobe::fuzz
