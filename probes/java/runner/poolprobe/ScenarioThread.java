package poolprobe;

/** A thread of a scenario: main, a worker or a spawned one. */
final class ScenarioThread extends Thread {
  /** Makes a start really fail. Overriding start() would not do: newer JDKs' pools bypass it. */
  private static final long IMPOSSIBLE_STACK_BYTES = 1L << 60;

  /** The key of a worker's pool; null for other threads. */
  final String poolKey;

  /** The innermost step in progress, or null. */
  volatile Activity activity;

  /** The task whose body it is in, or null. */
  volatile String task;

  final Clock.ThreadTime time = new Clock.ThreadTime();

  /** Null until the thread runs. */
  volatile KernelThread kernel;

  ScenarioThread(String name, String poolKey, Runnable body, boolean startFails) {
    super(null, body, name, startFails ? IMPOSSIBLE_STACK_BYTES : 0);
    this.poolKey = poolKey;
  }

  static ScenarioThread current() {
    return (ScenarioThread) currentThread();
  }

  @Override
  public void run() {
    kernel = KernelThread.current();
    super.run();
  }
}
