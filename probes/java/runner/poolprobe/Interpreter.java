package poolprobe;

import com.google.gson.JsonObject;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs lists of steps on the calling thread, and records their outcomes. */
final class Interpreter {
  enum Ending { COMPLETED, REFUSED, START_FAILS }

  /** The result of a step that has none. */
  static final String OK = "ok";

  private final Run run;
  private final Steps steps;

  Interpreter(Run run) {
    this.run = run;
    steps = new Steps(run);
  }

  /** Throws, unchecked, whatever a step without `as` throws. */
  Ending perform(List<Node> list, Frame frame) {
    for (Node step : list) {
      if (run.isOver()) {
        break;
      }
      if (!step.selects("runs", frame.turn())) {
        continue;
      }
      if (step.text("do").equals("refuse")) {
        return Ending.REFUSED;
      }
      if (step.text("do").equals("fail_start")) {
        return Ending.START_FAILS;
      }
      perform(step, frame);
    }
    return Ending.COMPLETED;
  }

  void perform(Node step, Frame frame) {
    Actor thread = run.threads.current();
    Activity outer = thread.activity;
    run.clock.advance();
    thread.activity = new Activity(step, frame);
    try {
      record(step.text("as"), frame.repeats(), () -> steps.perform(step, frame));
    } finally {
      thread.activity = outer;
      run.clock.advance();
    }
  }

  /** Returns whether the action returned. Without a name, what it throws propagates. */
  boolean record(String name, boolean listed, Callable<Object> action) {
    int place = name == null ? -1 : run.journal.begin(name, listed);
    try {
      Object result = action.call();
      if (name != null) {
        run.journal.complete(name, place, Json.of(result));
      }
      return true;
    } catch (Unsupported lack) {
      throw run.end(lack);
    } catch (Throwable caught) {
      // A proxy wraps the checked exceptions that a scenario throws through `execute`.
      Throwable thrown =
          caught instanceof UndeclaredThrowableException ? caught.getCause() : caught;
      if (name == null) {
        throw Thrown.<Error>unchecked(thrown);
      }
      run.journal.complete(name, place, describe(thrown));
      return false;
    }
  }

  JsonObject describe(Throwable thrown) {
    if (thrown instanceof Unsupported lack) {
      run.end(lack);
    }
    if (thrown instanceof LinkageError) {
      throw Main.cannotStart(thrown);
    }
    if (thrown instanceof StackOverflowError overflow) {
      run.deliberate.stackOverflowed(overflow);
    }
    if (thrown instanceof OutOfMemoryError && !run.threads.hasFailedOnPurpose()) {
      run.finish(Json.object("error",
          "the JVM ran out of memory or threads: " + thrown.getMessage(), "short_of_threads",
          String.valueOf(thrown.getMessage()).contains("native thread"), "retire", true));
    }
    return Thrown.describe(thrown);
  }
}
