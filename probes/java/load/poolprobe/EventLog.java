package poolprobe;

import java.util.ArrayDeque;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** A run's clock, and its events in order of time. Safe from any thread. */
final class EventLog {
  /** As in tools/load/play/recorder.hpp. */
  enum Kind { LOOK, OFFERED, STARTED, COMPLETED, REFUSED, ASKED, ACQUIRED, RELEASED }

  private static final int MOST_IN_AN_ANSWER = 100_000;

  /** Counted here, since the pool's own count takes its main lock. */
  final AtomicInteger threads = new AtomicInteger();

  private final long start;
  private final ArrayDeque<long[]> events = new ArrayDeque<>();
  private boolean closed;

  EventLog(long startsIn) {
    start = System.nanoTime() + startsIn;
  }

  long now() {
    return System.nanoTime() - start;
  }

  void sleepUntil(long time) {
    for (long left = time - now(); left > 0; left = time - now()) {
      LockSupport.parkNanos(left);
    }
  }

  synchronized void add(Kind kind, long arrival, int detail, ThreadPoolExecutor pool) {
    if (!closed) {
      events.add(new long[] {
          kind.ordinal(), now(), arrival, detail, threads.get(), pool.getQueue().size()});
    }
  }

  synchronized void close() {
    closed = true;
  }

  /** The next answer. Its text is made outside the lock, which the workers need. */
  String take() {
    long[][] taken;
    StringBuilder answer = new StringBuilder();
    synchronized (this) {
      taken = new long[Math.min(events.size(), MOST_IN_AN_ANSWER)][];
      for (int i = 0; i < taken.length; i++) {
        taken[i] = events.remove();
      }
      answer.append(closed && events.isEmpty() ? "done" : "more");
    }
    for (long[] event : taken) {
      for (long number : event) {
        answer.append(' ').append(number);
      }
    }
    return answer.toString();
  }
}
