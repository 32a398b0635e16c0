package poolprobe;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final Run run;

  Settler(Run run) {
    this.run = run;
  }

  /** Why this system cannot be used, or null. */
  static String whatIsLacking() {
    int changes = 0;
    for (int i = 0; i < 20 && THREADS.isThreadCpuTimeSupported(); i++) {
      long before = THREADS.getCurrentThreadCpuTime();
      changes += THREADS.getCurrentThreadCpuTime() != before ? 1 : 0;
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
    List<Actor> others = others();
    if (others.isEmpty()) {
      return true;
    }
    for (Actor actor : others) {
      if (!isWaiting(actor.thread, others)) {
        return false;
      }
    }
    List<Object> before = stampsOf(others);
    if (before.contains(null)) {
      return false;
    }
    boolean anyUnknownToKernel = false;
    for (int i = others.size() - 1; i >= 0; i--) {
      KernelThread kernel = others.get(i).kernel;
      if (before.get(i) instanceof Activity) {
        continue;
      }
      anyUnknownToKernel |= kernel == null;
      if ((kernel != null && !kernel.isAsleep()) || !isWaiting(others.get(i).thread, others)) {
        return false;
      }
    }
    if (anyUnknownToKernel && (run.isReference || !JvmThreads.areAllOthersAsleep(kernelIds()))) {
      return false;
    }
    return KernelThread.VM.isAsleep() && others().equals(others) && stampsOf(others).equals(before);
  }

  private List<Actor> others() {
    List<Actor> others = run.threads.live();
    others.removeIf(actor -> actor.thread == Thread.currentThread());
    return others;
  }

  private Set<String> kernelIds() {
    Set<String> ids = new HashSet<>();
    for (Actor actor : run.threads.live()) {
      if (actor.kernel != null) {
        ids.add(actor.kernel.id);
      }
    }
    return ids;
  }

  /** The last is the VM thread's. */
  private static List<Object> stampsOf(List<Actor> actors) {
    List<Object> stamps = new ArrayList<>();
    for (Actor actor : actors) {
      stamps.add(stampOf(actor));
    }
    stamps.add(KernelThread.VM.switchCounts());
    return stamps;
  }

  /** Null if the thread is known to be awake. */
  private static Object stampOf(Actor actor) {
    // Only `open` and an interrupt end a wait at a gate, and both show here, which spares asking
    // the kernel about thousands of threads. The order of the reads matters: a thread that has
    // taken its interrupt is no longer waiting in the same activity.
    Activity activity = actor.activity;
    CountDownLatch gate = activity == null ? null : activity.gate;
    if (gate != null) {
      boolean held = gate.getCount() > 0 && !actor.thread.isInterrupted() && isParked(actor.thread);
      return held && actor.activity == activity ? activity : null;
    }
    return THREADS.getThreadCpuTime(idOf(actor.thread));
  }

  /**
   * A subject's thread may also wait in a native call, such as a selector's, or for a monitor. That
   * counts only if this thread or one of `watched` holds it, since any other is about to let go.
   */
  private boolean isWaiting(Thread thread, List<Actor> watched) {
    if (isParked(thread) || run.isReference) {
      return isParked(thread);
    }
    ThreadInfo info = THREADS.getThreadInfo(idOf(thread));
    if (info == null || info.getThreadState() != Thread.State.BLOCKED) {
      return info != null && info.isInNative();
    }
    return info.getLockOwnerId() == idOf(Thread.currentThread())
        || watched.stream().anyMatch(actor -> idOf(actor.thread) == info.getLockOwnerId());
  }

  private static boolean isParked(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  @SuppressWarnings("deprecation") // threadId() is not in JDK 17
  private static long idOf(Thread thread) {
    return thread.getId();
  }
}
