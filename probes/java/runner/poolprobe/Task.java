package poolprobe;

import java.util.List;
import java.util.concurrent.Callable;

/** A named body. There is one object for each name, so that `remove` finds it. */
final class Task implements Runnable, Callable<String>, Names.Named {
  private final Run run;
  private final String name;
  private final List<Node> body;

  Task(Run run, String name) {
    this.run = run;
    this.name = name;
    body = run.scenario.child("tasks").children(name);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void run() {
    call();
  }

  @Override
  public String call() {
    run.jitter();
    run.clock.advance();
    Actor thread = run.threads.current();
    int turn = run.journal.taskStarted(name, thread.name);
    String outer = thread.task;
    thread.task = name;
    try {
      run.interpreter.perform(body, Frame.ofTask(name, turn));
    } catch (Throwable thrown) {
      run.journal.taskEnded(name, turn, run.interpreter.describe(thrown));
      throw thrown;
    } finally {
      thread.task = outer;
    }
    run.journal.taskEnded(name, turn, "returned");
    return name;
  }
}
