package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The JVM's one thread for stages' timeouts and delays, which outlives each scenario. */
record TimerThread(Thread thread, KernelThread kernel) {
  private static TimerThread theOne;

  static synchronized TimerThread get() {
    if (theOne == null) {
      theOne = inItsTurn(() -> new TimerThread(Thread.currentThread(), KernelThread.current()));
    }
    return theOne;
  }

  /** Waits for what is due on the thread, and then runs `action` there. */
  static <T> T inItsTurn(Supplier<T> action) {
    return CompletableFuture
        .supplyAsync(action, CompletableFuture.delayedExecutor(0, MILLISECONDS, Runnable::run))
        .join();
  }
}
