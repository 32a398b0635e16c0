package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** The steps on threads, gates, semaphores and futures. Each returns its result. */
final class Steps {
  private final Run run;
  private final AtomicInteger racers = new AtomicInteger();
  private final ThreadLocal<String> local = new ThreadLocal<>();

  Steps(Run run) {
    this.run = run;
  }

  Object perform(Node step, Frame frame) throws Exception {
    if (step.has("stage")) {
      return run.stages.perform(step);
    }
    String task = step.text("task");
    switch (step.text("do")) {
      case "await" -> await(run.gate(step.text("gate")), step.flag("interruptible"));
      case "open" -> run.gate(step.text("gate")).countDown();
      case "sleep" -> run.clock.sleep(step.number("ms"));
      case "throw" -> throw Thrown.by(step);
      case "spawn" ->
        run.threads.spawn(step.text("thread"),
            () -> run.interpreter.perform(step.children("steps"), frame.spawned()));
      case "race" -> race(step.array("branches"));
      case "interrupt" -> run.threads.interrupt(step.text("thread"));
      case "release" -> run.semaphores.get(step.text("semaphore")).release();
      case "set_local" -> local.set(step.text("value"));
      case "remove_local" -> local.remove();
      case "make_future" -> run.publish(task, futureWithDoneHooks(task));
      case "run" -> runnable(run, step).run();
      default -> {
        return resultOf(step, frame);
      }
    }
    return Interpreter.OK;
  }

  private Object resultOf(Node step, Frame frame) throws Exception {
    String task = step.text("task");
    return switch (step.text("do")) {
      case "is_interrupted" -> Thread.currentThread().isInterrupted();
      case "clear_interrupt" -> Thread.interrupted();
      case "get_local" -> local.get();
      case "acquire" -> acquire(step);
      case "get" -> get(run.future(task), step);
      case "cancel" -> run.future(task).cancel(step.flag("interrupt"));
      case "get_delay" -> run.timers.delayLeft(task, MILLISECONDS.toNanos(step.number("unit_ms")));
      case "observe" -> run.fields.observe(step);
      default -> new PoolSteps(run, step).perform(frame);
    };
  }

  /** The step's task, or with `future` that task's future. */
  static Runnable runnable(Run run, Node step) {
    String task = step.text("task");
    if (!step.flag("future")) {
      return run.task(task);
    }
    if (run.future(task) instanceof Runnable runnable) {
      return runnable;
    }
    throw new Unsupported("future that can be run");
  }

  private void await(CountDownLatch gate, boolean interruptible) throws InterruptedException {
    run.threads.current().activity.gate = gate;
    boolean interrupted = false;
    do {
      try {
        gate.await();
      } catch (InterruptedException e) {
        if (interruptible) {
          throw e;
        }
        interrupted = true;
      }
    } while (gate.getCount() > 0);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void race(JsonArray branches) {
    var absent = new AtomicInteger(branches.size());
    for (JsonElement branch : branches) {
      List<Node> steps = Node.listOf(branch);
      run.threads.spawn("race-" + racers.incrementAndGet(), () -> {
        absent.decrementAndGet();
        while (absent.get() > 0 && !run.isOver()) {
          Thread.yield();
        }
        run.jitter();
        run.interpreter.perform(steps, Frame.SCRIPT);
      });
    }
  }

  private Future<String> futureWithDoneHooks(String task) {
    return new FutureTask<String>(run.task(task)) {
      @Override
      protected void done() {
        Steps.this.run.hooks.fire("done", "", this);
      }
    };
  }

  private Object acquire(Node step) throws Exception {
    Semaphore semaphore = run.semaphores.get(step.text("semaphore"));
    if (step.has("timeout_ms")) {
      return run.timed(step, millis -> semaphore.tryAcquire(millis, MILLISECONDS));
    }
    semaphore.acquire();
    return Interpreter.OK;
  }

  private Object get(Future<?> future, Node step) throws Exception {
    return run.waiting(step, future::get, millis -> future.get(millis, MILLISECONDS));
  }
}
