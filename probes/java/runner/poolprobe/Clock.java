package poolprobe;

import java.util.Comparator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The scenario's own clock, by the rules under "Order and time" in the scenario reference. The C++
 * runner's ScenarioClock follows the same rules. Times are in milliseconds: a real one is a reading
 * of the machine's clock, and any other is on the scenario's.
 */
final class Clock {
  static final double MARGIN = 40;

  /** A timer that is this overdue in a settled process is waiting for a thread, not for time. */
  static final long OVERDUE = 200;

  /** No scenario waits this long, so a later deadline is not near. */
  private static final double FAR = 10_000;

  /** A timeout of an hour stands for "never". */
  private static final long ENDLESS = 3_600_000;

  /** Less lateness than this is left for the next sleep to make up, so that it does not add up. */
  private static final double SLACK = 5;

  private static final double NONE = Double.POSITIVE_INFINITY;

  /** Where one thread stands on the clock. The clock's monitor guards it. */
  static final class ThreadTime {
    private double time;
    private long settlingsSeen = -1;
  }

  /**
   * A timeout or a timer's run, which the pool keeps in real time; or the end of a sleep. `origin`
   * is realDue - due, which rounding loses if they are centuries away.
   */
  record Deadline(double due, double realDue, double origin, long number) {}

  private static final Comparator<Deadline> BY_DUE =
      Comparator.comparingDouble(Deadline::due).thenComparingLong(Deadline::number);

  private final Run run;
  private final KeepAlives keepAlives;
  private final long startNanos = System.nanoTime();
  private double origin;

  /** The latest time that any thread or deadline has reached. */
  private double now;

  private long events;
  private long settlings;
  private double settledAtReal;
  private double unsettledSince = NONE;
  private double worstLateness;

  /** While there were workers. */
  private double forgiven;

  private final TreeSet<Deadline> pending = new TreeSet<>(
      Comparator.comparingDouble(Deadline::realDue).thenComparingLong(Deadline::number));
  private final TreeSet<Deadline> pendingByDue = new TreeSet<>(BY_DUE);
  private long deadlinesMade;
  private double earliestPassed = NONE;

  /** One has passed, and no thread has acted since. */
  private boolean hasUnansweredDeadline;

  private int timeouts;
  private int endlessTimeouts;
  private boolean hasNearSeries;

  /** To what wakes the sleeper, once it has slept long enough. */
  private final TreeMap<Deadline, CountDownLatch> sleeps = new TreeMap<>(BY_DUE);

  Clock(Run run) {
    this.run = run;
    keepAlives = new KeepAlives(run);
  }

  static boolean isNear(long millis) {
    return millis > 0 && millis < FAR;
  }

  /** Grows whenever a step begins or ends, or a task starts. */
  synchronized long events() {
    return events;
  }

  synchronized boolean hasWaits() {
    return timeouts > 0 || !sleeps.isEmpty()
        || (endlessTimeouts > 0 && keepAlives.shortest() < ENDLESS);
  }

  /** Whether a look at the threads could tell the clock anything. */
  synchronized boolean awaitsSettling() {
    passDeadlines();
    return unsettledSince != NONE || isSomeonesTurn();
  }

  /** The calling thread begins or ends a step or a task. */
  synchronized void advance() {
    events++;
    passDeadlines();
    hasUnansweredDeadline = false;
    ThreadTime thread = threadTime();
    if (thread.settlingsSeen != settlings) {
      // The process has settled since this thread last did anything, so it was blocked.
      thread.settlingsSeen = settlings;
      thread.time = Math.max(thread.time, now);
    }
    unsettledSince = Math.min(unsettledSince, thread.time);
    noteLateness(elapsed() - unsettledSince);
  }

  /** Main has found every other thread blocked, and so keeps its own time. */
  synchronized void mainSawSettled() {
    advance();
    noteSettled();
    threadTime().settlingsSeen = settlings;
  }

  /** Every thread was found blocked after that many events. If that stands, a sleep may end. */
  synchronized void supervisorSawSettled(long eventsBefore) {
    if (events != eventsBefore) {
      return;
    }
    noteSettled();
    if (isSomeonesTurn()) {
      var turn = sleeps.pollFirstEntry();
      now = Math.max(now, turn.getKey().due());
      forgiveLateness(turn.getKey().due());
      turn.getValue().countDown();
    }
  }

  /** Before a step of main: forgets how late the run is, if no deadline is near. */
  synchronized void forgiveLateness() {
    forgiveLateness(threadTime().time);
  }

  /** Makes a call that has this timeout. */
  <T> T timed(long millis, Callable<T> call) throws Exception {
    if (millis <= 0) {
      return call.call();
    }
    Deadline deadline;
    synchronized (this) {
      countTimeout(millis, 1);
      deadline = addTimer(millis);
    }
    try {
      return call.call();
    } finally {
      endTimeout(deadline, millis);
    }
  }

  synchronized Deadline addTimer(long delay) {
    double length = Math.max(0, delay);
    double time = threadTime().time;
    double real = realTime();
    var deadline = new Deadline(time + length, real + length, real - time, ++deadlinesMade);
    return delay > 0 ? arm(deadline) : deadline;
  }

  /** The next run of a fixed-rate series, which stays on the pool's grid even while none is due. */
  synchronized Deadline addTimerAfter(Deadline previous, long period) {
    var next = new Deadline(
        previous.due() + period, previous.realDue() + period, previous.origin(), ++deadlinesMade);
    if (next.realDue() > realTime()) {
      return arm(next);
    }
    earliestPassed = Math.min(earliestPassed, next.due()); // a run that is being made up
    return next;
  }

  synchronized void beginSeries(long delay, long period) {
    hasNearSeries |= delay < FAR && period < FAR;
  }

  synchronized void timerFired(Deadline deadline) {
    if (deadline.realDue() <= realTime()) {
      threadTime().time = Math.max(threadTime().time, deadline.due());
    } else {
      noteEarlyEnd(); // it may also be run by hand, ahead of its time
    }
  }

  /**
   * A wait has ended before its time. If nothing can have caused that, the pool's own clock is
   * wrong: the scenario's follows it, so that the run shows a difference, and is not void.
   */
  private void noteEarlyEnd() {
    passDeadlines();
    if (unsettledSince == NONE && !hasUnansweredDeadline && keepAlives.shortest() >= FAR) {
      now = Math.max(now, elapsed());
    }
  }

  boolean isToCome(Deadline deadline) {
    double left = deadline.realDue() - realTime();
    return left > -OVERDUE && left < ENDLESS - FAR;
  }

  /** The thread has read how long a timer has left, which brings even a far one in reach. */
  synchronized void timerRead(Deadline nextRun) {
    double time = threadTime().time;
    earliestPassed = Math.min(earliestPassed, time);
    noteLateness(realTime() - nextRun.origin() - time);
  }

  void sleep(long millis) throws InterruptedException {
    if (millis <= 0) {
      Thread.sleep(millis);
      return;
    }
    Deadline end;
    synchronized (this) {
      end = new Deadline(threadTime().time + millis, 0, 0, ++deadlinesMade);
      sleeps.put(end, null);
    }
    try {
      // Again if the clock was put back meanwhile.
      for (double left = end.due() - elapsed(); left > 0; left = end.due() - elapsed()) {
        TimeUnit.MILLISECONDS.sleep((long) Math.ceil(left));
      }
      var turn = new CountDownLatch(1);
      synchronized (this) {
        sleeps.put(end, turn);
      }
      run.callSupervisor();
      turn.await();
    } finally {
      endSleep(end);
    }
  }

  private synchronized void endSleep(Deadline end) {
    if (sleeps.containsKey(end)) {
      sleeps.remove(end);
    } else {
      moveThreadTo(end.due());
    }
  }

  private void countTimeout(long millis, int change) {
    if (millis >= ENDLESS) {
      endlessTimeouts += change;
    } else {
      timeouts += change;
    }
  }

  private synchronized void endTimeout(Deadline deadline, long millis) {
    countTimeout(millis, -1);
    passDeadlines();
    if (pending.remove(deadline)) {
      pendingByDue.remove(deadline);
      noteEarlyEnd();
      // On time, the run would have reached it.
      if (deadline.due() <= elapsed()) {
        earliestPassed = Math.min(earliestPassed, deadline.due());
      }
    } else if (settledAtReal <= deadline.realDue() + MARGIN) { // or something else held the thread
      moveThreadTo(deadline.due());
    }
  }

  private void moveThreadTo(double time) {
    ThreadTime thread = threadTime();
    thread.time = Math.max(thread.time, time);
    thread.settlingsSeen = settlings;
  }

  private boolean isSomeonesTurn() {
    return !sleeps.isEmpty() && sleeps.firstEntry().getValue() != null;
  }

  private Deadline arm(Deadline deadline) {
    pending.add(deadline);
    pendingByDue.add(deadline);
    return deadline;
  }

  private void passDeadlines() {
    while (!pending.isEmpty() && pending.first().realDue() <= realTime()) {
      Deadline passed = pending.pollFirst();
      pendingByDue.remove(passed);
      earliestPassed = Math.min(earliestPassed, passed.due());
      unsettledSince = Math.min(unsettledSince, passed.due());
      now = Math.max(now, passed.due());
      hasUnansweredDeadline = true;
      // A far deadline comes early by whatever was forgiven after it was set.
      noteLateness(passed.due() - (passed.realDue() - origin));
    }
  }

  private void noteSettled() {
    noteLateness(elapsed() - unsettledSince);
    unsettledSince = NONE;
    settledAtReal = realTime();
    settlings++;
  }

  private void noteLateness(double lateness) {
    // A far keep-alive expires early by whatever was forgiven while it ran.
    double keepAlive = keepAlives.shortest() - forgiven;
    worstLateness =
        Math.max(Math.max(worstLateness, lateness), keepAlive <= elapsed() ? forgiven : 0);
    double earliest = Math.min(Math.min(earliestPassed, keepAlive), firstPending());
    if (worstLateness > MARGIN && earliest <= elapsed()) {
      run.finish(Json.object("void",
          "the run fell " + (long) worstLateness
              + " ms behind the scenario's clock with a deadline in reach"));
    }
  }

  private void forgiveLateness(double time) {
    passDeadlines();
    noteLateness(0);
    if (firstPending() - time >= FAR && !hasNearSeries && !keepAlives.anyNearWithWorker()
        && unsettledSince == NONE) {
      double lateness = elapsed() - time;
      if (lateness > SLACK) {
        origin += lateness;
        forgiven += run.threads.anyWorker() ? lateness : 0;
      }
      worstLateness = 0;
      earliestPassed = NONE;
    }
  }

  private double firstPending() {
    return pendingByDue.isEmpty() ? NONE : pendingByDue.first().due();
  }

  private ThreadTime threadTime() {
    return run.threads.current().time;
  }

  private double realTime() {
    return (System.nanoTime() - startNanos) / 1e6;
  }

  private synchronized double elapsed() {
    return realTime() - origin;
  }
}
