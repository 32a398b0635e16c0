package poolprobe;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import poolprobe.EventLog.Kind;

/** One pool, and the one thread that submits to it. The twin of tools/load/play/juc_player.cpp. */
final class LoadRun {
  final EventLog log;

  private final long end;
  private final int[] holds;
  private final Semaphore[] semaphores;
  private final ThreadPoolExecutor pool;
  private final BlockingQueue<long[]> batches = new LinkedBlockingQueue<>();
  private final Thread submitter = new Thread(this::submitAll, "submitter");
  /** Jobs whose fate is open, and the traffic itself. */
  private final AtomicLong open = new AtomicLong(1);

  LoadRun(JsonObject settings, long end, long startsIn) {
    this.end = end;
    Gson gson = new Gson();
    holds = gson.fromJson(settings.get("holds"), int[].class);
    semaphores = Arrays.stream(gson.fromJson(settings.get("permits"), int[].class))
                     .mapToObj(permits -> new Semaphore(permits, true))
                     .toArray(Semaphore[] ::new);
    pool = LoadPools.make(settings, this::newThread, task -> ((Job) task).refused());
    log = new EventLog(startsIn);
    submitter.start();
  }

  void add(long[] batch) {
    if (submitter.isAlive()) {
      batches.add(batch);
    }
  }

  private void submitAll() {
    try {
      long[] batch;
      do {
        batch = batches.take();
        for (int at = 1; at < batch.length; at += 1 + holds.length) {
          submit(new Job(batch[at], Arrays.copyOfRange(batch, at + 1, at + 1 + holds.length)));
        }
      } while (batch[0] < end);
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    }
    log.sleepUntil(end);
    closeOne();
  }

  private void submit(Job job) {
    log.sleepUntil(job.arrival);
    open.incrementAndGet();
    log.add(Kind.OFFERED, 0, 0, pool);
    try {
      pool.execute(job);
    } catch (RejectedExecutionException rejected) {
      job.refused();
    }
    log.add(Kind.LOOK, 0, 0, pool);
  }

  private Thread newThread(Runnable workerLoop) {
    return new Thread(() -> {
      log.threads.incrementAndGet();
      workerLoop.run();
      log.threads.decrementAndGet();
      log.add(Kind.LOOK, 0, 0, pool);
    });
  }

  private void closeOne() {
    if (open.decrementAndGet() == 0) {
      log.add(Kind.LOOK, 0, 0, pool);
      log.close();
      pool.shutdown();
    }
  }

  /** In a priority queue, the earlier arrival comes first. */
  private final class Job implements Runnable, Comparable<Job> {
    final long arrival;
    private final long[] lengths;

    Job(long arrival, long[] lengths) {
      this.arrival = arrival;
      this.lengths = lengths;
    }

    @Override
    public void run() {
      int onCaller = Thread.currentThread() == submitter ? 1 : 0;
      log.add(Kind.STARTED, arrival, onCaller, pool);
      for (int part = 0; part < holds.length; part++) {
        runPart(holds[part], lengths[part]);
      }
      log.add(Kind.COMPLETED, arrival, onCaller, pool);
      closeOne();
    }

    private void runPart(int semaphore, long length) {
      if (semaphore >= 0) {
        log.add(Kind.ASKED, 0, semaphore, pool);
        semaphores[semaphore].acquireUninterruptibly();
        log.add(Kind.ACQUIRED, 0, semaphore, pool);
      }
      log.sleepUntil(log.now() + length);
      if (semaphore >= 0) {
        log.add(Kind.RELEASED, 0, semaphore, pool);
        semaphores[semaphore].release();
      }
    }

    void refused() {
      log.add(Kind.REFUSED, arrival, 0, pool);
      closeOne();
    }

    @Override
    public int compareTo(Job other) {
      return Long.compare(arrival, other.arrival);
    }
  }
}
