package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;

/** The clock's record of scheduled tasks. The clock's monitor guards it. */
final class Timers {
  /** How long after its due time a task may still be about to start. */
  private static final long OVERDUE_MILLIS = 200;

  private final Run run;
  private final Clock clock;
  private final Map<Object, Timer> byFuture = new IdentityHashMap<>();
  private final TreeSet<Long> nearDueTimes = new TreeSet<>();
  private final Deque<Timer> nearSeries = new ArrayDeque<>();

  Timers(Run run, Clock clock) {
    this.run = run;
    this.clock = clock;
  }

  /** What one schedule step hands to the pool: the task, with the clock told of each run. */
  private final class Timer implements Runnable, Callable<String>, Names.Named {
    final ExecutorService pool;
    final Task task;
    final boolean fixedRate;
    final long periodMillis;
    long due;
    Future<?> future;

    Timer(ExecutorService pool, Node step) {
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
      reach();
      return task.call();
    }

    @Override
    public void run() {
      if (isStillQueued()) {
        run.deliberate.sawQueuedSeriesRun();
      }
      call();
      synchronized (clock) {
        arm(fixedRate ? due : clock.nominal(), periodMillis);
      }
    }

    void arm(long from, long millis) {
      due = Clock.plus(from, millis);
      if (millis > 0) {
        clock.arm(due);
      }
      if (Clock.isNear(millis)) {
        nearDueTimes.add(due);
      }
    }

    /** A caller that runs the future by hand, ahead of its time, does not move the clock. */
    void reach() {
      synchronized (clock) {
        if (future == null || ((Delayed) future).getDelay(NANOSECONDS) <= 0) {
          clock.advanceTo(due);
        }
      }
    }

    /** A preset hides its queue, but no worker takes a timer ahead of its time. */
    boolean isStillQueued() {
      synchronized (clock) {
        return future != null
            && (pool instanceof ThreadPoolExecutor executor
                    ? executor.getQueue().contains(future)
                    : ((Delayed) future).getDelay(NANOSECONDS) > 0);
      }
    }

    boolean isToCome() {
      return !pool.isTerminated() && ((Delayed) future).getDelay(MILLISECONDS) > -OVERDUE_MILLIS
          && (!future.isDone() || pool.isShutdown());
    }
  }

  Future<?> schedule(ScheduledExecutorService pool, Node step) {
    var timer = new Timer(pool, step);
    long delay = step.number("delay_ms");
    synchronized (clock) {
      timer.arm(clock.nominal(), delay);
    }
    Future<?> future;
    if (!step.has("period_ms")) {
      future = pool.schedule((Callable<String>) timer, delay, MILLISECONDS);
    } else if (timer.fixedRate) {
      future = pool.scheduleAtFixedRate(timer, delay, timer.periodMillis, MILLISECONDS);
    } else {
      future = pool.scheduleWithFixedDelay(timer, delay, timer.periodMillis, MILLISECONDS);
    }
    synchronized (clock) {
      timer.future = future;
      byFuture.put(future, timer);
      if (Clock.isNear(timer.periodMillis) && delay < Clock.NEAR_MILLIS) {
        nearSeries.add(timer);
      }
    }
    return future;
  }

  boolean isScheduled(Future<?> future) {
    synchronized (clock) {
      return byFuture.containsKey(future);
    }
  }

  /** A worker has this from the queue: if it is a timer, its hooks run at its due time too. */
  void taken(Runnable queued) {
    synchronized (clock) {
      Timer timer = byFuture.get(queued);
      if (timer != null) {
        timer.reach();
      }
    }
  }

  /** Moves the clock to the latest due time that passed while a call was blocked. */
  void catchUp(long began, long ended) {
    synchronized (clock) {
      Long due = nearDueTimes.floor(ended);
      if (due != null && due > began) {
        clock.advanceTo(due);
      }
    }
  }

  boolean anyNear() {
    while (!nearSeries.isEmpty()
        && (nearSeries.peek().future.isDone() || nearSeries.peek().pool.isTerminated())) {
      nearSeries.remove();
    }
    return !nearSeries.isEmpty() || nearDueTimes.higher(clock.nominal()) != null;
  }

  void forgetPast() {
    nearDueTimes.clear();
  }

  boolean anyToCome() {
    for (Timer timer : byFuture.values()) {
      if (timer.isToCome()) {
        return true;
      }
    }
    return false;
  }
}
