package poolprobe;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.gson.JsonObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Notices when a run observes something in which the C++ executor differs from Java on purpose. */
final class Deliberate {
  private static final int WORKER_COUNT_LIMIT = 1 << 29;

  private volatile String seen;
  private volatile boolean overflowed;

  void addTo(JsonObject answer) {
    if (seen != null) {
      answer.addProperty("deliberate", seen);
    }
  }

  /** An overflow can strike inside a class initialiser, and leave the class unusable for good. */
  boolean mayHaveHarmedJvm() {
    return overflowed;
  }

  void stackOverflowed(StackOverflowError overflow) {
    overflowed = true;
    for (StackTraceElement frame : overflow.getStackTrace()) {
      if (frame.getClassName().equals(ThreadPoolExecutor.DiscardOldestPolicy.class.getName())) {
        seen = "discard-oldest with nothing to drop overflows Java's stack; the C++ executor drops "
            + "the new task";
      }
    }
  }

  /** `settings` is a pool or a `set` step that Java accepted. */
  void sawSizes(Node settings) {
    for (String key : List.of("core", "max")) {
      int size = settings.has(key) ? settings.size(key) : 0;
      if (size >= WORKER_COUNT_LIMIT && size % WORKER_COUNT_LIMIT <= Threads.LIMIT) {
        seen =
            "Java uses only the low 29 bits of a pool size; the C++ executor caps the size instead";
      }
    }
  }

  /** `taken` came off the head of the queue, in this order. */
  void sawOrder(BlockingQueue<Runnable> queue, List<Runnable> taken) {
    if (queue instanceof PriorityBlockingQueue<Runnable> sorted && !taken.isEmpty()) {
      sawListing(sorted, taken);
      checkTie(sorted, taken.get(taken.size() - 1), sorted.peek());
    }
  }

  void sawListing(BlockingQueue<Runnable> queue, List<Runnable> listed) {
    if (queue instanceof PriorityBlockingQueue<Runnable> sorted) {
      for (int i = 1; i < listed.size(); i++) {
        checkTie(sorted, listed.get(i - 1), listed.get(i));
      }
    }
  }

  void sawHead(BlockingQueue<Runnable> queue) {
    if (queue instanceof PriorityBlockingQueue<Runnable> sorted) {
      Runnable head = sorted.peek();
      for (Runnable other : sorted) {
        checkTie(sorted, head, other);
      }
    }
  }

  private void checkTie(PriorityBlockingQueue<Runnable> queue, Runnable one, Runnable other) {
    if (one != null && other != null && one != other
        && queue.comparator().compare(one, other) == 0) {
      seen = "the order among equal priorities is unspecified in Java; the C++ executor keeps "
          + "submission order";
    }
  }

  void sawQueuedSeriesRun() {
    seen = "Java queues a periodic future twice if it is run by hand while queued; the C++ "
        + "executor moves it";
  }

  /** `queued` are the timers in one pool's queue. */
  void sawTimers(List<Delayed> queued) {
    Comparator<Delayed> byDelay = Comparator.comparingLong(timer -> timer.getDelay(NANOSECONDS));
    if (queued.isEmpty()) {
      return;
    }
    Delayed soonest = Collections.min(queued, byDelay);
    Delayed latest = Collections.max(queued, byDelay);
    boolean farApart = latest.getDelay(DAYS) - soonest.getDelay(DAYS) > 1;
    if (farApart && soonest.compareTo(latest) > 0) {
      seen = "on JDK 17 the longest delay sorts ahead of an overdue task, and starves it; in the "
          + "C++ executor it cannot";
    }
  }

  void sawWaitOutlastItsTimeout() {
    seen = "Java's awaitTermination waits past its timeout while the terminated hook runs; the C++ "
        + "executor keeps its timeout";
  }

  /** `returned` came from shutdownNow. */
  void sawReturned(List<Runnable> returned) {
    int undue = 0;
    for (Runnable task : returned) {
      if (task instanceof Delayed delayed && delayed.getDelay(NANOSECONDS) > 0) {
        undue++;
      }
    }
    if (undue > 1) {
      seen = "the order of undue tasks from a scheduled pool's shutdown_now is unspecified in "
          + "Java; the C++ executor gives due order";
    }
  }
}
