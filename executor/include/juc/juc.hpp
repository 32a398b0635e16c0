// juc: the executors of java.util.concurrent, with the behaviour of JDK 17.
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
