/// @file
/// Includes the whole library.

/// @mainpage
/// The executors of java.util.concurrent for C++20, with the behaviour of JDK 17. Names are Java's,
/// with functions in snake_case.
///
/// @code
/// #include <juc/juc.hpp>
///
/// int main() {
///   auto pool = juc::Executors::new_fixed_thread_pool(4);
///   juc::Future<int> answer = pool->submit([] { return 6 * 7; });
///   return answer.get() == 42 ? 0 : 1;
/// }  // the pool's destructor shuts it down, and waits for its tasks
/// @endcode
///
/// | To | Start at |
/// |---|---|
/// | get a ready-made pool | juc::Executors |
/// | choose sizes, queue and rejection policy | juc::ThreadPoolExecutor, juc::PoolOptions |
/// | submit work, and shut down | juc::ExecutorService |
/// | wait for a result, or cancel | juc::Future, juc::ExecutorCompletionService |
/// | run work later or periodically | juc::ScheduledExecutorService |
/// | chain work without waiting | juc::CompletableFuture, juc::supply_async |
/// | pass values between threads | juc::BlockingQueueOf |
/// | block so that an interrupt ends it | juc::Thread, synchronizers.hpp |
/// | test without threads or sleeping | juc::ManualExecutor |
/// | see what is thrown | exceptions.hpp |
///
/// A class's description holds the rules for all of its calls, such as thread safety and what
/// happens before what. Namespace `juc::detail` and names that begin with `juc_` are not public.
#pragma once

#include "juc/completable_future.hpp"
#include "juc/completion_service.hpp"
#include "juc/exceptions.hpp"
#include "juc/executor.hpp"
#include "juc/executors.hpp"
#include "juc/manual_executor.hpp"
#include "juc/queues.hpp"
#include "juc/scheduled_thread_pool_executor.hpp"
#include "juc/synchronizers.hpp"
#include "juc/thread.hpp"
#include "juc/thread_pool_executor.hpp"
#include "juc/typed_queues.hpp"
