package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * The scenario's own clock. Nominal time moves only when a deadline expires; a run that falls too
 * far behind it while a deadline is in reach is void. Times are nanoseconds from the start of the
 * run.
 */
final class Clock {
  static final long MARGIN_MILLIS = 40;

  /** No scenario waits this long, so later deadlines do not hold up a rebase. */
  static final long NEAR_MILLIS = 10_000;

  private static final long FAR_FUTURE = Long.MAX_VALUE / 4;

  interface TimedCall<T> {
    T call(long millis) throws Exception;
  }

  /** A sleep or timeout in progress. */
  static final class Wait {
    final long millis;
    final long deadline;
    volatile boolean sawSettled;

    Wait(long millis, long deadline) {
      this.millis = millis;
      this.deadline = deadline;
    }
  }

  final Timers timers;

  private final Run run;
  private final KeepAlives keepAlives;

  /** How many deadlines have been armed for each time since the last rebase. */
  private final TreeMap<Long, Integer> armed = new TreeMap<>();

  private final Set<Wait> waits = new HashSet<>();
  private final List<Wait> mainWaits = new ArrayList<>();

  /** Deadlines of the calls in {@link #cancelling}. */
  private final PriorityQueue<Long> cancelTimes = new PriorityQueue<>();

  private int nearWaits;
  private long origin = System.nanoTime();
  private long nominal;
  private long events;

  Clock(Run run) {
    this.run = run;
    keepAlives = new KeepAlives(run);
    timers = new Timers(run, this);
  }

  static boolean isNear(long millis) {
    return millis > 0 && millis < NEAR_MILLIS;
  }

  static long plus(long time, long millis) {
    return Math.min(
        FAR_FUTURE, time + Math.min(FAR_FUTURE, MILLISECONDS.toNanos(Math.max(0, millis))));
  }

  synchronized long nominal() {
    return nominal;
  }

  /** Grows whenever a step begins or ends, or a task starts. */
  synchronized long events() {
    return events;
  }

  synchronized List<Wait> mainWaits() {
    return new ArrayList<>(mainWaits);
  }

  synchronized boolean hasSomethingToCome() {
    return !waits.isEmpty() || timers.anyToCome();
  }

  synchronized void checkpoint() {
    events++;
    while (!cancelTimes.isEmpty() && cancelTimes.peek() <= elapsed()) {
      long deadline = cancelTimes.remove();
      checkAgainst(Math.max(deadline, nominal));
      advanceTo(deadline);
    }
    checkAgainst(nominal);
  }

  synchronized void checkAgainst(long time) {
    long elapsed = elapsed();
    long lateMillis = NANOSECONDS.toMillis(elapsed - time);
    if (lateMillis > MARGIN_MILLIS
        && (keepAlives.shortest() <= elapsed
            || (!armed.isEmpty() && armed.firstKey() <= elapsed))) {
      declareVoid("the run was " + lateMillis + " ms late with a deadline in reach");
    }
  }

  /** Forgives lateness so far if nothing timed is under way, so that slow set-up voids no run. */
  synchronized void rebaseIfIdle() {
    if (nearWaits == 0 && !timers.anyNear() && !keepAlives.anyNearWithWorker()) {
      origin = System.nanoTime() - nominal;
      armed.clear();
      timers.forgetPast();
    }
  }

  synchronized void arm(long deadline) {
    armed.merge(deadline, 1, Integer::sum);
  }

  synchronized void advanceTo(long time) {
    nominal = Math.max(nominal, time);
  }

  void sleep(long millis) throws Exception {
    boolean isDeadline = !run.threads.onMain();
    waitFor(millis, isDeadline, length -> {
      Thread.sleep(length);
      return true;
    }, slept -> true, false);
  }

  /** Makes a call with the step's timeout, which has expired if the call gives false or null. */
  <T> T timed(Node step, TimedCall<T> call) throws Exception {
    return timed(step.number("timeout_ms"), call, result -> result == null || result.equals(false));
  }

  /**
   * Makes a timed call that cancels tasks at its deadline. Their threads may act on that before the
   * call returns, so whichever thread first sees the time pass moves the clock.
   */
  <T> T cancelling(Node step, TimedCall<T> call, Predicate<T> meansExpired) throws Exception {
    long millis = step.number("timeout_ms");
    Long deadline;
    synchronized (this) {
      deadline = plus(nominal, millis);
      cancelTimes.add(deadline);
    }
    try {
      return timed(millis, call, meansExpired);
    } finally {
      synchronized (this) {
        cancelTimes.remove(deadline);
      }
    }
  }

  private <T> T timed(long millis, TimedCall<T> call, Predicate<T> meansExpired) throws Exception {
    return waitFor(millis, true, call, meansExpired, run.threads.onMain());
  }

  /**
   * Makes a call, with the step's timeout if it has one, that a timer with no body to run can end.
   */
  <T> T awaitingTimers(Node step, Callable<T> untimed, TimedCall<T> timed) throws Exception {
    long began = elapsed();
    try {
      return step.has("timeout_ms") ? timed(step, timed) : untimed.call();
    } finally {
      timers.catchUp(began, elapsed());
    }
  }

  private <T> T waitFor(long millis, boolean isDeadline, TimedCall<T> call,
      Predicate<T> meansExpired, boolean watched) throws Exception {
    if (millis <= 0) {
      return call.call(millis);
    }
    long began = System.nanoTime();
    Wait wait = begin(millis, isDeadline, watched);
    boolean expired = false;
    try {
      T result = call.call(millis);
      expired = meansExpired.test(result)
          && NANOSECONDS.toMillis(System.nanoTime() - began) >= millis - 1;
      return result;
    } catch (TimeoutException e) {
      expired = true;
      throw e;
    } finally {
      end(wait, isDeadline, expired);
    }
  }

  private synchronized Wait begin(long millis, boolean isDeadline, boolean watched) {
    var wait = new Wait(millis, plus(nominal, millis));
    waits.add(wait);
    nearWaits += isNear(millis) ? 1 : 0;
    if (watched) {
      mainWaits.add(wait);
    }
    if (isDeadline) {
      arm(wait.deadline);
    }
    return wait;
  }

  private synchronized void end(Wait wait, boolean isDeadline, boolean expired) {
    events++;
    waits.remove(wait);
    nearWaits -= isNear(wait.millis) ? 1 : 0;
    boolean watched = mainWaits.remove(wait);
    if (expired) {
      // A call that ran a sleeping task on this thread could not have returned any sooner.
      ScenarioThread thread = ScenarioThread.current();
      thread.waitedUntil = Math.max(thread.waitedUntil, wait.deadline);
      checkAgainst(thread.waitedUntil);
      advanceTo(wait.deadline);
      if (watched && wait.millis >= MARGIN_MILLIS && !wait.sawSettled) {
        declareVoid("the other threads were still busy when main's timeout expired");
      }
    } else if (isDeadline && wait.deadline > elapsed()) {
      armed.computeIfPresent(wait.deadline, (time, count) -> count == 1 ? null : count - 1);
    }
  }

  private synchronized long elapsed() {
    return System.nanoTime() - origin;
  }

  private void declareVoid(String reason) {
    run.finish(Json.object("void", reason));
  }
}
