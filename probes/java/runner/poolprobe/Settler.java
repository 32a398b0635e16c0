package poolprobe;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Tells when every other thread of a scenario is blocked with no wake-up on its way.
 *
 * <p>Each thread gets a stamp that changes whenever it has run. If all are blocked, and their
 * stamps are the same before and after finding that, then none was left to wake another. Blocked
 * means both that the JVM calls the thread waiting and that the kernel calls it asleep: the first
 * still holds just after a wake-up, and the second also holds during class loading.
 */
final class Settler {
  private static final long PAUSE_NANOS = 20_000;
  private static final long LONGEST_SECONDS = 5;
  private static final ThreadMXBean CPU_CLOCKS = ManagementFactory.getThreadMXBean();

  private final Run run;

  Settler(Run run) {
    this.run = run;
  }

  /** Why this system cannot be used, or null. */
  static String whatIsLacking() {
    int changes = 0;
    for (int i = 0; i < 20 && CPU_CLOCKS.isThreadCpuTimeSupported(); i++) {
      long before = CPU_CLOCKS.getCurrentThreadCpuTime();
      changes += CPU_CLOCKS.getCurrentThreadCpuTime() != before ? 1 : 0;
    }
    return changes > 2 && KernelThread.VM != null && KernelThread.VM.switchCounts() != null
        ? null
        : "this system does not show when threads run: the runner needs a HotSpot JVM, /proc with "
            + "context-switch counts, and exact CPU clocks for threads, which Linux has and "
            + "sandboxes such as gVisor lack";
  }

  void awaitSettled() {
    // A set flag would cut every pause short. No step can read another thread's flag meanwhile.
    boolean interrupted = false;
    long began = System.nanoTime();
    while (!isSettled() && !run.isOver()) {
      if (System.nanoTime() - began > LONGEST_SECONDS * 1e9) {
        run.fail("the scenario never settles: a thread is still running after " + LONGEST_SECONDS
            + " s");
      }
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isSettled() {
    List<ScenarioThread> others = others();
    if (others.isEmpty()) {
      return true;
    }
    for (ScenarioThread thread : others) {
      if (!isWaiting(thread)) {
        return false;
      }
    }
    List<Object> before = stampsOf(others);
    if (before.contains(null)) {
      return false;
    }
    for (int i = others.size() - 1; i >= 0; i--) {
      KernelThread kernel = others.get(i).kernel;
      if (!(before.get(i) instanceof Activity)
          && (kernel == null || !kernel.isAsleep() || !isWaiting(others.get(i)))) {
        return false;
      }
    }
    return KernelThread.VM.isAsleep() && others().equals(others) && stampsOf(others).equals(before);
  }

  private List<ScenarioThread> others() {
    List<ScenarioThread> others = run.threads.live();
    others.remove(Thread.currentThread());
    return others;
  }

  /** The last is the VM thread's. */
  private static List<Object> stampsOf(List<ScenarioThread> threads) {
    List<Object> stamps = new ArrayList<>();
    for (ScenarioThread thread : threads) {
      stamps.add(stampOf(thread));
    }
    stamps.add(KernelThread.VM.switchCounts());
    return stamps;
  }

  /** Null if the thread is known to be awake. */
  @SuppressWarnings("deprecation") // threadId() is not in JDK 17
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
    return CPU_CLOCKS.getThreadCpuTime(thread.getId());
  }

  private static boolean isWaiting(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }
}
