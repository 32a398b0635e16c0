import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.logging.LogManager;

/**
 * What the confirmations share. Each shows a difference from ThreadPoolExecutor without the runner
 * or an adapter. Pools are left running: {@link #finish} ends the process.
 */
class Confirm {
  private static final long LIMIT_SECONDS = 30;
  private static boolean hasFailed;

  static {
    LogManager.getLogManager().reset(); // the pools log the exceptions that are thrown on purpose
  }

  interface Action {
    void run() throws Exception;
  }

  /** Prints one line. The check has a thread of its own, so that a hang fails it. */
  static void confirm(String behaviour, Callable<Boolean> check) {
    var result = new FutureTask<>(check);
    new Thread(result).start();
    String failure;
    try {
      failure = result.get(LIMIT_SECONDS, TimeUnit.SECONDS) ? null : "not observed";
    } catch (ExecutionException e) {
      failure = e.getCause().toString();
    } catch (InterruptedException | TimeoutException e) {
      failure = "no answer in " + LIMIT_SECONDS + " s";
    }
    hasFailed |= failure != null;
    System.out.println(
        failure == null ? "ok    " + behaviour : "FAIL  " + behaviour + ": " + failure);
  }

  static void finish() {
    System.exit(hasFailed ? 1 : 0);
  }

  /** Polls. The limit is that of {@link #confirm}. */
  static void until(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(1);
    }
  }

  static void untilParked(Thread thread) throws InterruptedException {
    var parked = List.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);
    until(() -> parked.contains(thread.getState()));
  }

  /** What the action throws, or null. */
  static Throwable thrownBy(Action action) {
    try {
      action.run();
      return null;
    } catch (Exception | Error e) {
      return e;
    }
  }

  static void nothing() {}

  static void boom() {
    throw new IllegalStateException("boom");
  }

  /** The thread that runs the pool's next task. */
  static Thread nextWorker(Executor pool) {
    return CompletableFuture.supplyAsync(Thread::currentThread, pool).join();
  }

  /** A task that keeps its worker until it is released or interrupted. */
  static final class Hold implements Runnable {
    private final CompletableFuture<Thread> worker = new CompletableFuture<>();
    private final CountDownLatch gate = new CountDownLatch(1);
    private final CompletableFuture<Boolean> interrupted = new CompletableFuture<>();

    /** Returns once the task is running. */
    static Hold on(Executor pool) {
      var hold = new Hold();
      pool.execute(hold);
      hold.worker();
      return hold;
    }

    @Override
    public void run() {
      worker.complete(Thread.currentThread());
      interrupted.complete(thrownBy(gate::await) != null || Thread.interrupted());
    }

    Thread worker() {
      return worker.join();
    }

    void release() {
      gate.countDown();
    }

    /** Waits for the task's end. */
    boolean wasInterrupted() {
      return interrupted.join();
    }

    void releaseUntilIdle() throws InterruptedException {
      release();
      interrupted.join();
      untilParked(worker());
    }
  }

  /** A factory that notes what reaches its threads' uncaught-exception handlers. */
  static final class Reports implements ThreadFactory {
    final List<Throwable> uncaught = new CopyOnWriteArrayList<>();

    @Override
    public Thread newThread(Runnable loop) {
      var thread = new Thread(loop);
      thread.setUncaughtExceptionHandler((dying, thrown) -> uncaught.add(thrown));
      return thread;
    }
  }

  // Checks that fit several pools.

  /** For core 1, maximum 2 and an unbounded queue, where the JDK never starts the second task. */
  static boolean growsFirst(Executor pool) {
    return Hold.on(pool).worker() != Hold.on(pool).worker();
  }

  /** For a pool of one thread. */
  static boolean keepsItsWorker(Executor pool) {
    Hold first = Hold.on(pool);
    pool.execute(Confirm::boom);
    first.release();
    return nextWorker(pool) == first.worker();
  }

  /** For a core size of 2 or more. */
  static boolean reusesIdle(Executor pool) throws InterruptedException {
    Hold first = Hold.on(pool);
    first.releaseUntilIdle();
    return nextWorker(pool) == first.worker();
  }

  /** For a pool of three threads. Each is last once, so that no fixed favourite passes. */
  static boolean wakesLatest(Callable<Executor> pools) throws Exception {
    for (int last = 0; last < 3; last++) {
      Executor pool = pools.call();
      List<Hold> holds = List.of(Hold.on(pool), Hold.on(pool), Hold.on(pool));
      for (int i = 1; i <= 3; i++) {
        holds.get((last + i) % 3).releaseUntilIdle();
      }
      if (nextWorker(pool) != holds.get(last).worker()) {
        return false;
      }
    }
    return true;
  }
}
