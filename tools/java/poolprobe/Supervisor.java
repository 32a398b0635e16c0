package poolprobe;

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

/** Starts a run, watches it for a main that is stuck or starved, and cleans up after it. */
final class Supervisor {
  private static final long LOOK_EVERY_MILLIS = 3;
  private static final long CLEAN_UP_SECONDS = 5;
  private static final int WAITERS_SHOWN = 20;
  private static final int LOOKS_BETWEEN_STACK_SAMPLES = 50;
  private static final int SAMPLES_THAT_PROVE_LIVELOCK = 4;

  /** Cleaning takes the pools' locks, which a deadlocked scenario may hold for ever. */
  private static final ExecutorService CLEANER = Executors.newSingleThreadExecutor();

  private final Run run;
  private final Settler settler;
  private int samplesInLivelock;

  Supervisor(Run run) {
    this.run = run;
    settler = new Settler(run);
  }

  JsonObject supervise() throws InterruptedException {
    run.threads.startMain(run.script);
    JsonObject answer;
    for (int looks = 1; (answer = run.awaitAnswer(LOOK_EVERY_MILLIS)) == null; looks++) {
      look();
      if (looks % LOOKS_BETWEEN_STACK_SAMPLES == 0) {
        lookForLivelock();
      }
    }
    if (samplesInLivelock >= SAMPLES_THAT_PROVE_LIVELOCK || !cleanUp()
        || run.deliberate.mayHaveHarmedJvm()) {
      answer.addProperty("retire", true);
    }
    return answer;
  }

  private void look() {
    int step = run.script.currentStep();
    if (step < 0) {
      return;
    }
    long events = run.clock.events();
    boolean timeCanHelp = run.clock.hasSomethingToCome();
    List<Clock.Wait> mainWaits = run.clock.mainWaits();
    if (!settler.isSettled()) {
      return;
    }
    for (Clock.Wait wait : mainWaits) {
      wait.sawSettled = true;
    }
    if (!timeCanHelp && !run.clock.hasSomethingToCome()) {
      Activity blocked = run.threads.main().activity;
      if (blocked != null && run.script.currentStep() == step && run.clock.events() == events) {
        run.fail(
            "stuck: main " + blocked.describeWait() + " (steps[" + step + "])" + otherWaiters());
      }
    }
  }

  /** Unlinking a waiter that gave up takes microseconds, but for a defect of JDK 17. */
  private void lookForLivelock() {
    boolean unlinking = run.threads.live()
                            .stream()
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
    for (ScenarioThread thread : run.threads.live()) {
      Activity activity = thread.activity;
      if (activity != null && thread != run.threads.main()) {
        waiters.add("; " + thread.getName() + " " + activity.describeWait());
      }
    }
    waiters.sort(null);
    int shown = Math.min(waiters.size(), WAITERS_SHOWN);
    return String.join("", waiters.subList(0, shown))
        + (shown < waiters.size() ? "; and " + (waiters.size() - shown) + " more" : "");
  }

  /** Returns whether every thread has ended. */
  private boolean cleanUp() throws InterruptedException {
    try {
      return CLEANER.submit(this::stopThreads).get(CLEAN_UP_SECONDS, SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return false;
    }
  }

  /** Repeats, since a step that was under way can still reach a new wait or start a thread. */
  private boolean stopThreads() throws InterruptedException {
    for (List<ScenarioThread> live = run.threads.live(); !live.isEmpty();
        live = run.threads.live()) {
      run.gates.values().forEach(CountDownLatch::countDown);
      live.forEach(Thread::interrupt);
      for (Pool pool : run.pools.values()) {
        pool.service.shutdownNow();
      }
      live.get(live.size() - 1).join(LOOK_EVERY_MILLIS);
    }
    return true;
  }
}
