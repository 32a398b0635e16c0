import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

/** The workloads of juc_untuned.cpp. */
record Untuned(Bench bench, int count, int size, ThreadPoolExecutor pool) {
  private interface Start {
    void run(CountDownLatch done) throws Exception;
  }

  double[] run(String workload) throws Exception {
    return switch (workload) {
      case "untuned_tree" -> untilAllHaveRun(done -> split(done, count));
      case "untuned_two_pools" -> twoPools();
      case "untuned_window" -> window();
      case "untuned_throttled" -> throttled();
      case "untuned_discard" -> discardOldest();
      case "untuned_resize" -> resize();
      case "untuned_schedule" ->
        Bench.eachOf(count, 1,
            i
            -> Bench.require(
                ((ScheduledThreadPoolExecutor) pool).schedule(() -> 1, 0, SECONDS).get() == 1,
                "it has its value"));
      case "untuned_interrupt" -> interrupt();
      case "untuned_diamond" -> Bench.eachOf(count, 1, i -> diamond());
      default -> throw new IllegalArgumentException(workload);
    };
  }

  static void putInQueue(Runnable task, ThreadPoolExecutor full) {
    try {
      full.getQueue().put(task);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private double[] untilAllHaveRun(Start start) throws Exception {
    var done = new CountDownLatch(count);
    return Bench.eachOf(1, count, once -> {
      start.run(done);
      done.await();
    });
  }

  private void split(CountDownLatch done, int tasks) {
    pool.execute(() -> {
      if (tasks > 1)
        split(done, tasks / 2);
      if (tasks > 2)
        split(done, (tasks - 1) / 2);
      done.countDown();
    });
  }

  private double[] twoPools() throws Exception {
    var second = new ThreadPoolExecutor(1, 1, 0, SECONDS, bench.queue(count));
    double[] result = untilAllHaveRun(done -> {
      for (int i = 0; i < count; i++) pool.execute(() -> second.execute(done::countDown));
    });
    second.shutdown();
    return result;
  }

  private double[] window() throws Exception {
    var open = new ArrayDeque<Future<String>>();
    return Bench.eachOf(count, 1, i -> {
      open.add(pool.submit(() -> "the answer to request " + i));
      if (open.size() >= size)
        Bench.require(!open.remove().get(1, MINUTES).isEmpty(), "it has its value");
    });
  }

  private double[] throttled() throws Exception {
    var permits = new Semaphore(size, true);
    return untilAllHaveRun(done -> {
      for (int i = 0; i < count; i++) {
        permits.acquire();
        pool.execute(() -> {
          permits.release();
          done.countDown();
        });
      }
    });
  }

  private double[] discardOldest() throws Exception {
    pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardOldestPolicy());
    var go = new Semaphore(0);
    pool.execute(go::acquireUninterruptibly);
    double[] result = Bench.eachOf(count, 1, i -> pool.execute(() -> {}));
    go.release();
    return result;
  }

  private double[] resize() throws Exception {
    int workers = pool.prestartAllCoreThreads();
    pool.setMaximumPoolSize(64);
    return Bench.eachOf(count, 1, i -> pool.setCorePoolSize(workers + i % 8));
  }

  private double[] interrupt() throws Exception {
    var started = new Semaphore(0, true);
    return Bench.eachOf(count, 1, i -> {
      Future<?> future = pool.submit(() -> {
        started.release();
        Thread.sleep(3_600_000);
        return null;
      });
      started.acquire();
      Bench.require(future.cancel(true), "it was running");
    });
  }

  private void diamond() {
    var top = CompletableFuture.supplyAsync(() -> 1, pool);
    var left = top.thenApplyAsync(n -> n + 1, pool);
    var right = top.thenApplyAsync(n -> n + 1, pool);
    Bench.require(left.thenCombine(right, Integer::sum).join() == 4, "it has its value");
  }
}
