package poolprobe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Finds the threads that a subject starts by itself: all that the JVM did not have before it. */
final class JvmThreads {
  private static Set<Thread> before = Set.of();
  private static Set<String> kernelIdsBefore = Set.of();

  private JvmThreads() {}

  /** Call it once, when the runner's own threads have started and no class of the subject has. */
  static void noteOurOwn() {
    before = Set.copyOf(all());
    kernelIdsBefore = Set.copyOf(KernelThread.allIds());
  }

  static List<Thread> startedSince() {
    List<Thread> threads = all();
    threads.removeAll(before);
    return threads;
  }

  /** For when some thread's kernel id is unknown. `known` are left to the caller. */
  static boolean areAllOthersAsleep(Set<String> known) {
    for (String id : KernelThread.allIds()) {
      if (!kernelIdsBefore.contains(id) && !known.contains(id) && !KernelThread.isAsleep(id)) {
        return false;
      }
    }
    return true;
  }

  private static List<Thread> all() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    for (int room = 64;; room *= 4) {
      var threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return new ArrayList<>(Arrays.asList(threads).subList(0, count));
      }
    }
  }
}
