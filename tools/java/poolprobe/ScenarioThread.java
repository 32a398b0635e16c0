package poolprobe;

/** A thread of a scenario: main, a worker or a spawned one. */
final class ScenarioThread extends Thread {
  /** The key of a worker's pool; null for other threads. */
  final String poolKey;

  /** The innermost step in progress, or null. */
  volatile Activity activity;

  /** Null until the thread runs. */
  volatile KernelThread kernel;

  private final Threads threads;
  private final boolean startFails;

  ScenarioThread(Threads threads, String name, String poolKey, Runnable body, boolean startFails) {
    super(body, name);
    this.threads = threads;
    this.poolKey = poolKey;
    this.startFails = startFails;
  }

  static ScenarioThread current() {
    return (ScenarioThread) currentThread();
  }

  @Override
  public void start() {
    if (startFails) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    threads.start(this, super::start);
  }

  @Override
  public void run() {
    kernel = KernelThread.current();
    super.run();
  }
}
