import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The workloads of juc_latency.cpp. */
record Latency(int producers, int count, int micros, ThreadPoolExecutor pool) {
  double[] run(String workload) throws InterruptedException {
    long[] times = new long[count];
    if (workload.equals("latency_queue")) {
      queueWait(times);
    } else {
      timerLateness(times);
    }
    pool.shutdown();
    Bench.require(pool.awaitTermination(1, TimeUnit.MINUTES), "every task ran");
    return Bench.medianAnd99th(times);
  }

  private void queueWait(long[] waits) throws InterruptedException {
    pool.prestartAllCoreThreads();
    Bench.onThreads(producers, first -> {
      for (int i = first; i < count; i += producers) {
        for (long until = System.nanoTime() + 1000L * micros; System.nanoTime() < until;) {
        }
        int index = i;
        long start = System.nanoTime();
        pool.execute(() -> waits[index] = System.nanoTime() - start);
      }
    });
  }

  private void timerLateness(long[] lateness) {
    for (int i = 0; i < count; i++) {
      int index = i;
      long delay = 20_000_000 + 1000L * i * micros;
      long due = System.nanoTime() + delay;
      ((ScheduledThreadPoolExecutor) pool)
          .schedule(() -> lateness[index] = System.nanoTime() - due, delay, TimeUnit.NANOSECONDS);
    }
  }
}
