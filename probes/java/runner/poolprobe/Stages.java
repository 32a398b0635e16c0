package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A scenario's stages, and the steps that name one. */
final class Stages {
  /** A stage's timeout, or the delay before its function. */
  private record Timer(CompletableFuture<?> stage, Clock.Deadline deadline) {}

  private final Run run;
  private final Map<String, CompletableFuture<Object>> byName = new ConcurrentHashMap<>();

  /** Also those whose names have been used again. */
  private final Queue<CompletableFuture<?>> all = new ConcurrentLinkedQueue<>();

  private final Queue<Timer> timers = new ConcurrentLinkedQueue<>();

  Stages(Run run) {
    this.run = run;
  }

  /** Before the run, in which a thread that waited for it to start would seem to be stuck. */
  void startTimerThreadIfNeeded() {
    if (run.scenario.allSteps().stream().anyMatch(step -> step.has("stage"))) {
      TimerThread.get();
    }
  }

  Object perform(Node step) throws Exception {
    if (step.text("do").equals("stage")) {
      return make(step);
    }
    CompletableFuture<Object> stage = named(step.text("stage"));
    return switch (step.text("do")) {
      case "complete" -> stage.complete(step.text("value"));
      case "complete_exceptionally" ->
        stage.completeExceptionally(Thrown.illegalState(step.text("message")));
      case "cancel" -> stage.cancel(step.flag("interrupt"));
      case "get" -> run.waiting(step, stage::get, millis -> stage.get(millis, MILLISECONDS));
      case "join" -> stage.join();
      case "get_now" -> stage.getNow(step.text("value"));
      default -> setTimeout(stage, step);
    };
  }

  CompletableFuture<Object> named(String name) {
    CompletableFuture<Object> stage = byName.get(name);
    if (stage == null) {
      throw run.fail("there is no stage named " + name + " yet");
    }
    return stage;
  }

  /** The field `stages`. */
  Map<String, Object> states() {
    Map<String, Object> states = new TreeMap<>();
    byName.forEach(
        (name, stage) -> states.put(name, stage.isDone() ? outcomeOf(stage) : "pending"));
    return states;
  }

  boolean anyTimerToCome() {
    return timers.stream().anyMatch(
        timer -> !timer.stage().isDone() && run.clock.isToCome(timer.deadline()));
  }

  /** For clean-up: an interrupt does not end a `join`. */
  void cancelAll() {
    all.forEach(stage -> stage.cancel(false));
  }

  private static Object outcomeOf(CompletableFuture<Object> done) {
    return done
        .handle(
            (value,
                thrown) -> thrown != null ? Thrown.describe(thrown) : Json.object("value", value))
        .join();
  }

  private Object make(Node step) {
    List<CompletableFuture<Object>> sources = new ArrayList<>();
    for (String source : step.texts("of")) {
      sources.add(named(source));
    }
    Clock.Deadline delayed = step.has("delay_ms") ? beginTimer(step.number("delay_ms")) : null;
    CompletableFuture<Object> stage = new StageOrder(run, step).make(sources);
    if (delayed != null) {
      timers.add(new Timer(stage, delayed));
    }
    all.add(stage);
    byName.put(step.text("stage"), stage);
    return Interpreter.OK;
  }

  private Object setTimeout(CompletableFuture<Object> stage, Node step) {
    long millis = step.number("timeout_ms");
    timers.add(new Timer(stage, beginTimer(millis)));
    if (step.has("value")) {
      stage.completeOnTimeout(step.text("value"), millis, MILLISECONDS);
    } else {
      stage.orTimeout(millis, MILLISECONDS);
    }
    return Interpreter.OK;
  }

  private Clock.Deadline beginTimer(long millis) {
    run.threads.watchTimerThread();
    return run.clock.addTimer(millis);
  }
}
