package poolprobe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a scenario's threads, and knows which of them are alive. */
final class Threads {
  /** Live threads besides main. */
  static final int LIMIT = 2000;

  private final Run run;
  private final List<ScenarioThread> made = new ArrayList<>();
  private final Map<String, ScenarioThread> byName = new HashMap<>();
  private boolean failedOnPurpose;
  private volatile ScenarioThread main;

  Threads(Run run) {
    this.run = run;
  }

  void startMain(Runnable script) {
    main = make("main", null, script, false);
    main.start();
  }

  boolean onMain() {
    return Thread.currentThread() == main;
  }

  ScenarioThread main() {
    return main;
  }

  void spawn(String name, Runnable body) {
    make(name, null, body, false).start();
  }

  Thread worker(String name, String poolKey, Runnable loop, boolean startFails) {
    return make(name, poolKey, loop, startFails);
  }

  /** A null name means the calling thread. */
  void interrupt(String name) {
    Thread thread;
    synchronized (this) {
      thread = name == null ? Thread.currentThread() : byName.get(name);
    }
    if (thread == null) {
      throw run.fail("no thread named " + name + " exists yet");
    }
    thread.interrupt();
  }

  /** Whether an OutOfMemoryError may be the scenario's doing, and not the machine's. */
  synchronized boolean hasFailedOnPurpose() {
    return failedOnPurpose;
  }

  /**
   * Main included. A thread stops being NEW before its starter goes on, so settling misses none.
   */
  synchronized List<ScenarioThread> live() {
    made.removeIf(Threads::releaseIfEnded);
    List<ScenarioThread> live = new ArrayList<>(made);
    live.removeIf(thread -> thread.getState() == Thread.State.NEW);
    return live;
  }

  boolean anyWorker() {
    return live().stream().anyMatch(thread -> thread.poolKey != null);
  }

  /** The `threads` field. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (ScenarioThread thread : live()) {
      if (thread != main) {
        names.add(thread.getName());
      }
    }
    names.sort(null);
    return names;
  }

  private static boolean releaseIfEnded(ScenarioThread thread) {
    boolean ended = thread.getState() == Thread.State.TERMINATED;
    if (ended && thread.kernel != null) {
      thread.kernel.close();
    }
    return ended;
  }

  private synchronized ScenarioThread make(
      String name, String poolKey, Runnable body, boolean startFails) {
    var thread = new ScenarioThread(name, poolKey, body, startFails);
    if (startFails) {
      failedOnPurpose = true;
    } else if (made.size() > LIMIT && live().size() > LIMIT) {
      throw run.fail("the scenario has more than 2,000 live threads");
    } else {
      made.add(thread);
    }
    thread.setUncaughtExceptionHandler((dying, thrown) -> uncaught(thread, thrown));
    byName.put(name, thread);
    return thread;
  }

  private void uncaught(ScenarioThread thread, Throwable thrown) {
    run.journal.uncaught(thread, run.interpreter.describe(thrown));
    if (thread.poolKey != null) {
      try {
        run.hooks.fire("uncaught", thread.poolKey, null);
      } catch (Throwable ignored) {
        // The JVM would ignore it too, but with a message on standard error.
      }
    }
  }
}
