package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;

/** One step on an executor. */
final class PoolSteps {
  private final Run run;
  private final Node step;
  private final Pool pool;
  private final String task;

  PoolSteps(Run run, Node step) {
    this.run = run;
    this.step = step;
    pool = run.pool(step);
    task = step.text("task");
  }

  Object perform(Frame frame) throws Exception {
    switch (step.text("do")) {
      case "execute" -> execute(Steps.runnable(run, step));
      case "submit" -> run.publish(task, pool.calls.submit((Callable<String>) run.task(task)));
      case "completion_submit" -> run.publish(task, pool.completions.submit(run.task(task)));
      case "schedule", "schedule_at_fixed_rate", "schedule_with_fixed_delay" ->
        run.publish(task, run.timers.schedule(pool, step));
      case "shutdown" -> pool.calls.shutdown();
      case "purge" -> pool.calls.purge();
      case "set" -> pool.set(step);
      case "run_returned" -> {
        run.deliberate.sawReturned(pool.returned);
        pool.returned.forEach(Runnable::run);
      }
      default -> {
        return result(frame);
      }
    }
    return Interpreter.OK;
  }

  private Object result(Frame frame) throws Exception {
    return switch (step.text("do")) {
      case "invoke_all" -> invokeAll();
      case "invoke_any" ->
        run.waiting(step,
            ()
                -> pool.invoker.invokeAny(tasks()),
            millis -> pool.invoker.invokeAny(tasks(), millis, MILLISECONDS));
      case "shutdown_now" -> {
        List<Runnable> returned = shutdownNow();
        pool.returned = returned;
        yield run.names.ofAll(returned);
      }
      case "await_termination" -> awaitTermination();
      case "stop_gracefully" -> stopGracefully();
      case "cancel_returned" -> cancelReturned();
      case "remove" -> pool.calls.remove(Steps.runnable(run, step));
      case "prestart_core_thread" -> pool.calls.prestartCoreThread();
      case "prestart_all_core_threads" -> pool.calls.prestartAllCoreThreads();
      case "completion_take" -> run.names.of(pool.completions.take());
      case "completion_poll" ->
        run.names.of(run.waiting(
            step, pool.completions::poll, millis -> pool.completions.poll(millis, MILLISECONDS)));
      default -> onQueue(frame);
    };
  }

  private void execute(Runnable runnable) {
    run.names.of(runnable); // before anything can cancel it
    pool.calls.execute(runnable);
  }

  private Object onQueue(Frame frame) throws Exception {
    BlockingQueue<Runnable> queue = pool.calls.getQueue();
    return switch (step.text("do")) {
      case "enqueue" ->
        step.has("timeout_ms") ? insert(queue, run.task(task)) : queue.offer(run.task(task));
      case "put" -> insert(queue, run.task(task));
      case "requeue" -> insert(queue, frame.subject());
      case "take" -> run.names.of(queue.take());
      case "poll" ->
        run.names.of(run.waiting(step, queue::poll, millis -> queue.poll(millis, MILLISECONDS)));
      case "peek" -> {
        run.deliberate.sawHead(queue);
        yield run.names.of(queue.peek());
      }
      case "queue_remove" -> queue.remove(Steps.runnable(run, step));
      case "drain" -> {
        List<Runnable> drained = new ArrayList<>();
        queue.drainTo(drained, step.has("limit") ? step.size("limit") : Integer.MAX_VALUE);
        if (step.has("as")) {
          run.deliberate.sawOrder(queue, drained);
        }
        yield run.names.ofAll(drained);
      }
      default -> throw run.fail("the Java runner has no step " + step.text("do"));
    };
  }

  private Object insert(BlockingQueue<Runnable> queue, Runnable item) throws Exception {
    if (step.has("timeout_ms")) {
      return run.timed(step, millis -> queue.offer(item, millis, MILLISECONDS));
    }
    queue.put(item);
    return Interpreter.OK;
  }

  private List<Task> tasks() {
    List<Task> tasks = new ArrayList<>();
    for (String name : step.texts("tasks")) {
      tasks.add(run.task(name));
    }
    return tasks;
  }

  private List<String> invokeAll() throws Exception {
    List<Task> tasks = tasks();
    List<Future<String>> futures = run.waiting(step,
        ()
            -> pool.invoker.invokeAll(tasks),
        millis -> pool.invoker.invokeAll(tasks, millis, MILLISECONDS));
    List<String> states = new ArrayList<>();
    for (int i = 0; i < tasks.size(); i++) {
      run.publish(tasks.get(i).name(), futures.get(i));
      states.add(Fields.stateOf(futures.get(i)));
    }
    return states;
  }

  private List<Runnable> shutdownNow() {
    List<Runnable> returned = pool.calls.shutdownNow();
    run.names.ofAll(returned); // before anything can cancel them
    if (step.has("as")) {
      run.deliberate.sawReturned(returned);
      run.deliberate.sawOrder(pool.queue(), returned);
    }
    return returned;
  }

  private boolean awaitTermination() throws Exception {
    return run.timed(step, pool::awaitTermination);
  }

  private int cancelReturned() {
    int cancelled = 0;
    for (Runnable each : pool.returned) {
      if (each instanceof Future<?> future && future.cancel(step.flag("interrupt"))) {
        cancelled++;
      }
    }
    return cancelled;
  }

  /** The JDK has no such call; this is the sequence that services write by hand. */
  private JsonObject stopGracefully() throws Exception {
    pool.calls.shutdown();
    List<Runnable> neverStarted = List.of();
    boolean interrupted = false;
    boolean terminated = false;
    try {
      terminated = awaitTermination();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    try {
      if (!terminated) {
        neverStarted = shutdownNow();
        neverStarted.forEach(this::cancelInsideOut);
        terminated = interrupted ? pool.calls.isTerminated() : awaitTermination();
      }
    } catch (InterruptedException e) {
      interrupted = true;
      terminated = pool.calls.isTerminated();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    return Json.object("terminated", terminated, "never_started", run.names.ofAll(neverStarted));
  }

  private void cancelInsideOut(Object queued) {
    if (queued != null && run.names.innermost(queued) instanceof StageOrder.Queued stageTask) {
      stageTask.cancelStage();
    }
    if (queued instanceof Future<?> future) {
      cancelInsideOut(run.names.wrappedBy(future));
      future.cancel(false);
    }
  }
}
