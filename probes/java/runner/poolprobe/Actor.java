package poolprobe;

/** What the runner knows of one thread: main, a worker, a spawned thread, or a pool's own. */
final class Actor {
  static final String FOREIGN = "a thread of the pool";

  final Thread thread;
  final String name;

  /** The key of a worker's pool; null for other threads. */
  final String poolKey;

  /** Whether the pool made it without the scenario's factory. */
  final boolean isForeign;

  final Clock.ThreadTime time = new Clock.ThreadTime();

  /** The innermost step in progress, or null. */
  volatile Activity activity;

  /** The task whose body it is in, or null. */
  volatile String task;

  /** Null until the thread runs the runner's code. */
  volatile KernelThread kernel;

  Actor(Thread thread, String name, String poolKey) {
    this.thread = thread;
    this.name = name == null ? FOREIGN : name;
    this.poolKey = poolKey;
    isForeign = name == null;
  }
}
