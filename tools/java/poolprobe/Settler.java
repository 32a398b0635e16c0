package poolprobe;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells when every other thread of a scenario is blocked with no wake-up on its way. For one
 * thread's use.
 *
 * <p>A pass gives each blocked thread a stamp that changes whenever the thread has run. If two
 * passes agree, then at any moment between them all were blocked, and none was left to wake
 * another. Blocked means both that the JVM calls the thread waiting and that the kernel calls it
 * asleep: the first still holds just after a wake-up, and the second also holds during class
 * loading.
 */
final class Settler {
  private static final long PAUSE_NANOS = 20_000;

  private final Run run;
  private List<Object> lastPass;

  Settler(Run run) {
    this.run = run;
  }

  void awaitSettled() {
    // A set flag would cut every pause short. No step can read another thread's flag meanwhile.
    boolean interrupted = false;
    while (!isSettled() && !run.isOver()) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Compares with the last pass of an earlier call too, so a step that woke nobody costs one pass.
   */
  boolean isSettled() {
    for (int i = 0; i < 2; i++) {
      List<Object> before = lastPass;
      lastPass = pass();
      if (lastPass == null) {
        return false;
      }
      if (lastPass.equals(before)) {
        return true;
      }
    }
    return false;
  }

  /** Null if some thread is not blocked. */
  private List<Object> pass() {
    List<ScenarioThread> others = run.threads.live();
    others.remove(Thread.currentThread());
    for (ScenarioThread thread : others) {
      if (!isWaiting(thread)) {
        return null;
      }
    }
    List<Object> stamps = new ArrayList<>(others);
    for (ScenarioThread thread : others) {
      stamps.add(stampOf(thread));
    }
    if (!others.isEmpty()) {
      stamps.add(KernelThread.VM.sleepStamp());
    }
    return stamps.contains(null) ? null : stamps;
  }

  private static Object stampOf(ScenarioThread thread) {
    // Only `open` and an interrupt end a wait at a gate, and both show here, which spares asking
    // the kernel about thousands of threads. The order of the reads matters: a thread that has
    // taken its interrupt is no longer waiting in the same activity.
    Activity activity = thread.activity;
    CountDownLatch gate = activity == null ? null : activity.gate;
    if (gate != null) {
      boolean held = gate.getCount() > 0 && !thread.isInterrupted() && isWaiting(thread);
      return held && thread.activity == activity ? activity : null;
    }
    KernelThread kernel = thread.kernel;
    String stamp = kernel == null ? null : kernel.sleepStamp();
    return isWaiting(thread) ? stamp : null;
  }

  private static boolean isWaiting(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }
}
