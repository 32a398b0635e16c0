package poolprobe;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Starts a run, watches it for a main that is stuck or starved, and cleans up after it. */
final class Supervisor {
  private static final long LOOK_EVERY_NANOS = 3_000_000;
  private static final long WHILE_A_SLEEPER_WAITS_NANOS = 100_000;
  private static final long CLEAN_UP_SECONDS = 5;
  private static final int WAITERS_SHOWN = 20;
  private static final long BETWEEN_STACK_SAMPLES_NANOS = 150_000_000;
  private static final int SAMPLES_THAT_PROVE_LIVELOCK = 4;

  /** Cleaning takes the pools' locks, which a deadlocked scenario may hold for ever. */
  private static final ExecutorService CLEANER = Executors.newSingleThreadExecutor();

  /** Threads of a subject's own that a JVM may carry from one scenario to the next. */
  private static final int MOST_LEFT_BEHIND = 16;

  private final Run run;
  private final Settler settler;
  private int samplesInLivelock;

  Supervisor(Run run) {
    this.run = run;
    settler = new Settler(run);
  }

  static void startCleaner() {
    CLEANER.execute(() -> {});
  }

  JsonObject supervise() throws InterruptedException {
    run.stages.startTimerThreadIfNeeded();
    run.threads.startMain(run.script);
    JsonObject answer;
    long pause = LOOK_EVERY_NANOS;
    long nextSample = System.nanoTime() + BETWEEN_STACK_SAMPLES_NANOS;
    while ((answer = run.answer()) == null) {
      long began = System.nanoTime();
      LockSupport.parkNanos(pause);
      boolean wasCalled = System.nanoTime() - began < pause;
      pause = look()  ? LOOK_EVERY_NANOS
          : wasCalled ? WHILE_A_SLEEPER_WAITS_NANOS
                      : Math.min(2 * pause, LOOK_EVERY_NANOS);
      if (System.nanoTime() - nextSample > 0) {
        nextSample = System.nanoTime() + BETWEEN_STACK_SAMPLES_NANOS;
        lookForLivelock();
      }
    }
    if (samplesInLivelock >= SAMPLES_THAT_PROVE_LIVELOCK || !cleanUp()
        || run.deliberate.mayHaveHarmedJvm()) {
      answer.addProperty("retire", true);
    }
    return answer;
  }

  /** Watches while main is in a step. False if some thread was not at rest. */
  private boolean look() {
    int step = run.script.currentStep();
    if (step < 0) {
      return false;
    }
    long events = run.clock.events();
    boolean timeMayHelp = mayTimeHelp();
    if (timeMayHelp && !run.clock.awaitsSettling()) {
      return true;
    }
    Activity blocked = run.threads.main().activity;
    if (!settler.isSettled() || blocked == null || run.script.currentStep() != step) {
      return false;
    }
    if (timeMayHelp || mayTimeHelp()) {
      run.lookForDeliberateDifferences();
      run.clock.supervisorSawSettled(events);
    } else if (run.clock.events() == events) {
      run.fail("stuck: main " + blocked.describeWait()
          + (blocked.isInScript() ? " (steps[" + step + "])" : "") + otherWaiters());
    }
    return true;
  }

  private boolean mayTimeHelp() {
    return run.clock.hasWaits() || run.timers.anyToCome() || run.stages.anyTimerToCome();
  }

  /** Unlinking a waiter that gave up takes microseconds, but for a defect of JDK 17. */
  private void lookForLivelock() {
    boolean unlinking = run.threads.live()
                            .stream()
                            .map(actor -> actor.thread)
                            .filter(thread -> thread.getState() == Thread.State.RUNNABLE)
                            .flatMap(thread -> Arrays.stream(thread.getStackTrace()))
                            .anyMatch(frame
                                -> frame.getClassName().endsWith("SynchronousQueue$TransferQueue")
                                    && frame.getMethodName().equals("clean"));
    samplesInLivelock = unlinking ? samplesInLivelock + 1 : 0;
    if (samplesInLivelock == SAMPLES_THAT_PROVE_LIVELOCK) {
      String defect = "an interrupted waiter on a fair SynchronousQueue spins for ever on this JDK";
      JsonObject answer = Json.object("error", defect);
      answer.addProperty("deliberate", defect);
      run.finish(answer);
    }
  }

  private String otherWaiters() {
    List<String> waiters = new ArrayList<>();
    for (Actor actor : run.threads.live()) {
      Activity activity = actor.activity;
      if (activity != null && actor != run.threads.main()) {
        waiters.add("; " + actor.name + " " + activity.describeWait());
      }
    }
    waiters.sort(null);
    int shown = Math.min(waiters.size(), WAITERS_SHOWN);
    return String.join("", waiters.subList(0, shown))
        + (shown < waiters.size() ? "; and " + (waiters.size() - shown) + " more" : "");
  }

  /** Returns whether the JVM is fit for another scenario. */
  private boolean cleanUp() throws InterruptedException {
    try {
      return CLEANER.submit(this::stopThreads).get(CLEAN_UP_SECONDS, SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** Repeats, since a step that was under way can still reach a new wait or start a thread. */
  private boolean stopThreads() throws Exception {
    for (List<Actor> live = run.threads.live(); !live.isEmpty(); live = run.threads.live()) {
      boolean wasAtRest = !run.isReference && settler.isSettled();
      run.gates.values().forEach(CountDownLatch::countDown);
      live.forEach(actor -> actor.thread.interrupt());
      run.stages.cancelAll();
      for (Pool pool : run.pools.values()) {
        pool.stop();
      }
      run.threads.dismissTimerThread();
      NANOSECONDS.timedJoin(live.get(live.size() - 1).thread, LOOK_EVERY_NANOS);
      // A subject may have threads that nothing ends.
      if (wasAtRest && settler.isSettled() && run.threads.live().equals(live)
          && live.stream().allMatch(actor -> actor.activity == null)) {
        live.stream().filter(actor -> actor.kernel != null).forEach(actor -> actor.kernel.close());
        return live.size() <= MOST_LEFT_BEHIND;
      }
    }
    return true;
  }
}
