package poolprobe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a scenario's threads, and knows which of them are alive. */
final class Threads {
  /** Live threads besides main. */
  static final int LIMIT = 2000;

  /** Makes a start really fail. Overriding start() would not do: newer JDKs' pools bypass it. */
  private static final long IMPOSSIBLE_STACK_BYTES = 1L << 60;

  private final Run run;
  private final List<Actor> known = new ArrayList<>();
  private final Map<Thread, Actor> byThread = new ConcurrentHashMap<>();
  private final Map<String, Thread> byName = new HashMap<>();
  private boolean failedOnPurpose;
  private volatile Actor main;
  private volatile Actor timer;

  Threads(Run run) {
    this.run = run;
  }

  void startMain(Runnable script) {
    Thread thread = worker("main", null, script, false);
    main = byThread.get(thread);
    thread.start();
  }

  Actor main() {
    return main;
  }

  Actor current() {
    Actor actor = byThread.get(Thread.currentThread());
    if (actor == null) {
      actor = foreign(Thread.currentThread());
    }
    if (actor.kernel == null) {
      actor.kernel = KernelThread.current();
    }
    return actor;
  }

  /** Unlike current(), it may be called by the threads that supervise. */
  String currentName() {
    Actor actor = byThread.get(Thread.currentThread());
    return actor != null ? actor.name : Actor.FOREIGN;
  }

  void spawn(String name, Runnable body) {
    worker(name, null, body, false).start();
  }

  Thread worker(String name, String poolKey, Runnable body, boolean startFails) {
    Runnable introduced = () -> {
      current();
      body.run();
    };
    var thread = new Thread(null, introduced, name, startFails ? IMPOSSIBLE_STACK_BYTES : 0);
    if (!startFails) {
      return adopt(thread, name, poolKey);
    }
    synchronized (this) {
      failedOnPurpose = true;
      byName.put(name, thread);
    }
    return thread;
  }

  /** Makes an unstarted thread one of the scenario's. */
  synchronized Thread adopt(Thread thread, String name, String poolKey) {
    if (known.size() > LIMIT && live().size() > LIMIT) {
      throw run.fail("the scenario has more than 2,000 live threads");
    }
    Actor actor = enlist(new Actor(thread, name, poolKey));
    thread.setName(name);
    thread.setUncaughtExceptionHandler((dying, thrown) -> uncaught(actor, thrown));
    byName.put(name, thread);
    return thread;
  }

  /** From now on the thread that keeps the time for stages is one of the scenario's. */
  void watchTimerThread() {
    TimerThread shared = TimerThread.get();
    synchronized (this) {
      if (timer == null) {
        timer = new Actor(shared.thread(), "timer", null);
        timer.kernel = shared.kernel();
        enlist(timer);
      }
    }
  }

  /** For clean-up, since that thread never ends. Returns once it is out of the scenario's steps. */
  void dismissTimerThread() {
    if (timer != null) {
      timer.thread.interrupt();
      TimerThread.inItsTurn(() -> null);
      synchronized (this) {
        known.remove(timer);
      }
    }
  }

  /** A null name means the calling thread. */
  void interrupt(String name) {
    Thread thread;
    synchronized (this) {
      thread = name == null ? Thread.currentThread() : byName.get(name);
    }
    if (thread == null
        && !run.pools.values().stream().allMatch(pool -> pool.isConnected("new_thread"))) {
      throw new Unsupported("thread named " + name);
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
  synchronized List<Actor> live() {
    if (!run.isReference) {
      JvmThreads.startedSince().forEach(this::foreign);
    }
    known.removeIf(this::releaseIfEnded);
    List<Actor> live = new ArrayList<>(known);
    live.removeIf(actor -> actor.thread.getState() == Thread.State.NEW);
    return live;
  }

  boolean anyWorker() {
    return live().stream().anyMatch(actor -> actor.poolKey != null || actor.isForeign);
  }

  /** The `threads` field. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (Actor actor : live()) {
      if (actor != main && actor != timer && !actor.isForeign) {
        names.add(actor.name);
      }
    }
    names.sort(null);
    return names;
  }

  private synchronized Actor foreign(Thread thread) {
    Actor actor = byThread.get(thread);
    return actor != null ? actor : enlist(new Actor(thread, null, null));
  }

  private Actor enlist(Actor actor) {
    known.add(actor);
    byThread.put(actor.thread, actor);
    return actor;
  }

  private boolean releaseIfEnded(Actor actor) {
    if (actor.thread.getState() != Thread.State.TERMINATED) {
      return false;
    }
    byThread.remove(actor.thread);
    if (actor.kernel != null) {
      actor.kernel.close();
    }
    return true;
  }

  private void uncaught(Actor actor, Throwable thrown) {
    run.journal.uncaught(actor.name, run.interpreter.describe(thrown));
    if (actor.poolKey != null) {
      try {
        run.hooks.fire("uncaught", actor.poolKey, null);
      } catch (Throwable ignored) {
        // The JVM would ignore it too, but with a message on standard error.
      }
    }
  }
}
