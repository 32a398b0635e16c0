package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;

/** Schedules tasks, and tells the clock of their runs. */
final class Timers {
  /** Only a delay of centuries can make the JDK's comparison of two times overflow. */
  private static final long CENTURY_MILLIS = 100L * 365 * 24 * 3_600_000;

  private final Run run;
  private final Map<Object, Timer> byFuture = new IdentityHashMap<>();
  private volatile boolean anyCenturiesAway;

  Timers(Run run) {
    this.run = run;
  }

  /** What one schedule step hands to the pool. */
  private final class Timer implements Runnable, Callable<String>, Names.Named {
    final Pool pool;
    final Task task;
    final boolean fixedRate;
    final long periodMillis;
    volatile Clock.Deadline nextRun;
    volatile Future<?> future;
    volatile boolean running;

    Timer(Pool pool, Node step) {
      this.pool = pool;
      task = run.task(step.text("task"));
      fixedRate = step.text("do").equals("schedule_at_fixed_rate");
      periodMillis = step.has("period_ms") ? step.number("period_ms") : 0;
    }

    @Override
    public String name() {
      return task.name();
    }

    @Override
    public String call() {
      run.clock.timerFired(nextRun);
      running = true;
      try {
        return task.call();
      } finally {
        running = false;
      }
    }

    @Override
    public void run() {
      if (isStillQueued()) {
        run.deliberate.sawQueuedSeriesRun();
      }
      call();
      nextRun = fixedRate ? run.clock.addTimerAfter(nextRun, periodMillis)
                          : run.clock.addTimer(periodMillis);
    }

    /** A preset hides its queue, but no worker takes a timer ahead of its time. */
    boolean isStillQueued() {
      return future != null
          && (pool.queue() != null ? pool.queue().contains(future)
                                   : ((Delayed) future).getDelay(NANOSECONDS) > 0);
    }

    boolean isToCome() {
      return !Pool.orElse(pool.calls::isTerminated, () -> false)
          && ((Delayed) future).getDelay(MILLISECONDS) > -Clock.OVERDUE
          && (!future.isDone() || Pool.orElse(pool.calls::isShutdown, () -> false));
    }
  }

  Future<?> schedule(Pool pool, Node step) {
    var timer = new Timer(pool, step);
    long delay = step.number("delay_ms");
    if (timer.fixedRate) {
      run.clock.beginSeries(delay, timer.periodMillis);
    }
    if (Math.max(delay, timer.periodMillis) > CENTURY_MILLIS) {
      anyCenturiesAway = true;
    }
    timer.nextRun = run.clock.addTimer(delay);
    if (!step.has("period_ms")) {
      timer.future = pool.calls.schedule((Callable<String>) timer, delay, MILLISECONDS);
    } else if (timer.fixedRate) {
      timer.future = pool.calls.scheduleAtFixedRate(timer, delay, timer.periodMillis, MILLISECONDS);
    } else {
      timer.future =
          pool.calls.scheduleWithFixedDelay(timer, delay, timer.periodMillis, MILLISECONDS);
    }
    synchronized (this) {
      byFuture.put(timer.future, timer);
    }
    return timer.future;
  }

  /** Rounded up to whole units. */
  long delayLeft(String task, long unitNanos) {
    Timer timer = timerOf(run.future(task));
    if (timer == null) {
      throw run.fail("the future of " + task + " is not from a schedule step");
    }
    run.clock.timerRead(timer.nextRun);
    long nanos = ((Delayed) timer.future).getDelay(NANOSECONDS);
    return nanos <= 0 ? 0 : (nanos - 1) / unitNanos + 1;
  }

  private synchronized Timer timerOf(Future<?> future) {
    return byFuture.get(future);
  }

  boolean anyToCome() {
    for (Timer timer : all()) {
      if (timer.isToCome()) {
        return true;
      }
    }
    return false;
  }

  /** Call with the process settled. */
  void lookForDeliberateDifference() {
    if (!anyCenturiesAway) {
      return;
    }
    for (Pool pool : run.pools.values()) {
      List<Delayed> queued = new ArrayList<>();
      for (Timer timer : all()) {
        boolean isQueued = pool.queue() != null ? pool.queue().contains(timer.future)
                                                : !timer.running && !timer.future.isDone();
        if (timer.pool == pool && isQueued) {
          queued.add((Delayed) timer.future);
        }
      }
      run.deliberate.sawTimers(queued);
    }
  }

  private synchronized List<Timer> all() {
    return new ArrayList<>(byFuture.values());
  }
}
