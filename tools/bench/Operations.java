import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

/** The workloads of juc_operations.cpp. */
record Operations(Bench bench, int threads, int count, int size, ThreadPoolExecutor pool) {
  private static final Runnable NOTHING = () -> {};
  private static final Callable<Integer> FAIL = () -> {
    throw new IllegalStateException("failed");
  };

  private interface Round {
    long nanos() throws Exception;
  }

  /** Its one worker is held, so its tasks stay queued. */
  private final class Stalled implements AutoCloseable {
    private final Semaphore go = new Semaphore(0);
    final ThreadPoolExecutor pool;

    Stalled(int tasks, int capacity) {
      pool = new ThreadPoolExecutor(1, 1, 0, SECONDS, bench.queue(capacity));
      pool.execute(go::acquireUninterruptibly);
      for (int i = 0; i < tasks; i++) pool.execute(NOTHING);
    }

    @Override
    public void close() {
      go.release();
      pool.shutdown();
    }
  }

  double[] run(String workload) throws Exception {
    return switch (workload) {
      case "rejected", "refused" -> rejected();
      case "failing_task" -> each(i -> requireFailure(ran(new FutureTask<>(FAIL))));
      case "failing_on_pool" -> failingOnPool();
      case "read_failure" -> readFailure();
      case "shutdown_now" -> inRounds(this::shutdownNow);
      case "drain" -> drain();
      case "remove" -> removeFromTheMiddle();
      case "purge" -> purge();
      case "replace_timeouts" -> replaceTimeouts((ScheduledThreadPoolExecutor) pool);
      case "periodic" -> periodicRuns((ScheduledThreadPoolExecutor) pool);
      case "completion" -> completionService();
      case "invoke_any" ->
        each(i
            -> Bench.require(
                pool.invokeAny(Collections.<Callable<Integer>>nCopies(size, () -> 1)) == 1,
                "one succeeded"));
      case "semaphore" -> semaphore();
      case "latch" -> latch();
      case "condition" -> condition();
      case "future_task" ->
        each(i -> Bench.require(ran(new FutureTask<>(() -> 1)).get() == 1, "it has its value"));
      case "pipe" -> pipe(bench.queue(size));
      case "pipe_synchronous" -> pipe(new SynchronousQueue<>());
      case "turnover" -> turnover(bench.queue(size + 1));
      case "turnover_priority" -> turnover(new PriorityBlockingQueue<>());
      case "active_count" -> reading(pool::getActiveCount);
      case "queue_size" -> reading(() -> pool.getQueue().size());
      case "to_string" -> reading(() -> pool.toString().length());
      default -> throw new IllegalArgumentException(workload);
    };
  }

  private double[] each(Bench.Operation operation) throws Exception {
    return Bench.eachOf(count, 1, operation);
  }

  private double[] inRounds(Round round) throws Exception {
    int rounds = Math.max(count / size, 1);
    double total = 0;
    for (int i = 0; i < rounds; i++) total += round.nanos();
    return new double[] {total / rounds / size};
  }

  private static long nanosOf(Bench.Operation action) throws Exception {
    return (long) Bench.eachOf(1, 1, action)[0];
  }

  private double[] onThreads(Bench.Operation operation) throws Exception {
    return Bench.eachOf(1, count, once -> Bench.onThreads(threads, thread -> {
      for (int i = 0; i < count / threads; i++) operation.run(thread);
    }));
  }

  private static FutureTask<Integer> ran(FutureTask<Integer> task) {
    task.run();
    return task;
  }

  private static void requireFailure(Future<?> future) throws InterruptedException {
    try {
      future.get();
      Bench.require(false, "it throws");
    } catch (ExecutionException e) {
      Bench.require(e.getCause() instanceof IllegalStateException, "it failed");
    }
  }

  private double[] rejected() throws Exception {
    try (var full = new Stalled(1, 1)) {
      return each(i -> {
        try {
          full.pool.execute(NOTHING);
          Bench.require(false, "it throws");
        } catch (RejectedExecutionException e) {
          // As it should.
        }
      });
    }
  }

  private double[] failingOnPool() throws Exception {
    return inRounds(() -> nanosOf(once -> {
      List<Future<?>> futures = new ArrayList<>(size);
      for (int i = 0; i < size; i++) futures.add(pool.submit(FAIL));
      for (Future<?> future : futures) requireFailure(future);
    }));
  }

  private double[] readFailure() throws Exception {
    Future<?> failed = ran(new FutureTask<>(FAIL));
    return each(i -> requireFailure(failed));
  }

  private long shutdownNow() throws Exception {
    try (var stalled = new Stalled(size, size)) {
      return nanosOf(
          once -> Bench.require(stalled.pool.shutdownNow().size() == size, "every task came back"));
    }
  }

  private double[] drain() throws Exception {
    try (var stalled = new Stalled(0, size)) {
      return inRounds(() -> {
        for (int i = 0; i < size; i++) stalled.pool.execute(NOTHING);
        return nanosOf(once
            -> Bench.require(stalled.pool.getQueue().drainTo(new ArrayList<>(size)) == size,
                "every task came back"));
      });
    }
  }

  private double[] removeFromTheMiddle() throws Exception {
    try (var stalled = new Stalled(0, size)) {
      var tasks = new Runnable[size];
      for (int i = 0; i < size; i++) stalled.pool.execute(tasks[i] = new FutureTask<>(() -> 1));
      return each(i -> {
        Runnable middle = tasks[size / 2 + i % (size / 2)];
        Bench.require(stalled.pool.remove(middle), "it was queued");
        stalled.pool.execute(middle);
      });
    }
  }

  private double[] purge() throws Exception {
    try (var stalled = new Stalled(0, size)) {
      return inRounds(() -> {
        List<Future<?>> futures = new ArrayList<>(size);
        for (int i = 0; i < size; i++) futures.add(stalled.pool.submit(NOTHING));
        long time = nanosOf(once -> {
          for (int i = 0; i < size; i += 2) futures.get(i).cancel(false);
          stalled.pool.purge();
        });
        Bench.require(
            stalled.pool.getQueue().drainTo(new ArrayList<>()) == size / 2, "half are left");
        return time;
      });
    }
  }

  private double[] replaceTimeouts(ScheduledThreadPoolExecutor timers) throws Exception {
    timers.setRemoveOnCancelPolicy(true);
    timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    var open = new Future<?>[size];
    for (int i = 0; i < size; i++) open[i] = timers.schedule(NOTHING, 30, SECONDS);
    return each(i -> {
      Bench.require(open[i % size].cancel(false), "it was open");
      open[i % size] = timers.schedule(NOTHING, 30, SECONDS);
    });
  }

  private double[] periodicRuns(ScheduledThreadPoolExecutor timers) throws Exception {
    var runs = new CountDownLatch(count);
    return Bench.eachOf(1, count, once -> {
      for (int i = 0; i < size; i++) timers.scheduleAtFixedRate(runs::countDown, 0, 1, NANOSECONDS);
      runs.await();
    });
  }

  private double[] completionService() throws Exception {
    var service = new ExecutorCompletionService<Integer>(pool);
    return inRounds(() -> nanosOf(once -> {
      for (int i = 0; i < size; i++) service.submit(() -> 1);
      for (int i = 0; i < size; i++) Bench.require(service.take().get() == 1, "it has its value");
    }));
  }

  private double[] semaphore() throws Exception {
    var permits = new Semaphore(size, true);
    return onThreads(thread -> {
      permits.acquire();
      permits.release();
    });
  }

  private double[] latch() throws Exception {
    var latch = new CountDownLatch(count);
    return onThreads(thread -> latch.countDown());
  }

  private double[] condition() throws Exception {
    var lock = new ReentrantLock();
    var changed = lock.newCondition();
    int[] turn = {0};
    return onThreads(thread -> {
      lock.lock();
      while (turn[0] != thread) changed.await();
      turn[0] = 1 - thread;
      changed.signal();
      lock.unlock();
    });
  }

  private double[] pipe(BlockingQueue<Integer> queue) throws Exception {
    return onThreads(thread -> {
      if (thread == 0) {
        queue.put(1);
      } else {
        queue.take();
      }
    });
  }

  private static int element(int index) {
    return (int) (index * 2654435761L % 1000003);
  }

  private double[] turnover(BlockingQueue<Integer> queue) throws Exception {
    for (int i = 0; i < size; i++) queue.put(element(i));
    return each(i -> {
      queue.offer(element(i) + i);
      queue.poll();
    });
  }

  private double[] reading(IntSupplier read) throws Exception {
    pool.prestartAllCoreThreads();
    return each(i -> Bench.require(read.getAsInt() >= 0, "it is a count"));
  }
}
