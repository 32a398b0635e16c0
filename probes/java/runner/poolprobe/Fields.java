package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Reads the fields of `observe` steps and of trace frames. */
final class Fields {
  private static final int TRACE_WIDTH = 32;

  /** The fields that were observed, and that the subject lacks. */
  final Set<String> missing = new ConcurrentSkipListSet<>();

  private final Run run;

  Fields(Run run) {
    this.run = run;
  }

  JsonObject observe(Node step) {
    var values = new JsonObject();
    for (String name : step.texts("of")) {
      try {
        values.add(name, read(name, run.pool(step)));
      } catch (Unsupported lack) {
        missing.add(name);
      }
    }
    return values;
  }

  /** Takes no pool's main lock, which a thread held in a hook may own. */
  JsonObject traceFrame() {
    var frame = new JsonObject();
    var more = new JsonObject();
    List<String> threads = first(run.threads.names(), "threads", more);
    frame.add("threads", Json.of(threads));
    Map<String, String> running = new TreeMap<>();
    for (Actor actor : run.threads.live()) {
      if (actor.task != null && threads.contains(actor.name)) {
        running.put(actor.name, actor.task);
      }
    }
    frame.add("running", Json.of(running));
    BlockingQueue<Runnable> queue = run.pools.get("").queue();
    if (queue != null) {
      frame.add("queue", Json.of(run.names.ofAll(first(inTakingOrder(queue), "queue", more))));
    }
    for (String name : List.of("outcomes", "ran_on")) {
      JsonObject all = run.journal.field(name).getAsJsonObject();
      var kept = new JsonObject();
      for (String task : first(new ArrayList<>(all.keySet()), "outcomes", more)) {
        kept.add(task, all.get(task));
      }
      frame.add(name, kept);
    }
    if (more.size() > 0) {
      frame.add("more", more);
    }
    return frame;
  }

  /** Leaves the interrupt flag as it was. */
  static String stateOf(Future<?> future) {
    if (!future.isDone()) {
      return "pending";
    }
    if (future.isCancelled()) {
      return "cancelled";
    }
    try {
      future.get();
      return "done";
    } catch (ExecutionException e) {
      return "failed";
    } catch (InterruptedException e) {
      // Unlike FutureTask, this future looks at the flag first.
      String state = stateOf(future);
      Thread.currentThread().interrupt();
      return state;
    }
  }

  private JsonElement read(String name, Pool pool) {
    String hook = Traits.hookNeededFor(name);
    if (hook != null && !pool.isConnected(hook)) {
      throw new Unsupported(hook + " hook");
    }
    JsonElement recorded = run.journal.field(name);
    if (recorded == null) {
      recorded = pool.context.field(name);
    }
    return recorded != null ? recorded : Json.of(ask(name, pool));
  }

  private Object ask(String name, Pool pool) {
    return switch (name) {
      case "pool_size" -> pool.calls.getPoolSize();
      case "active_count" -> pool.calls.getActiveCount();
      case "largest_pool_size" -> pool.calls.getLargestPoolSize();
      case "task_count" -> pool.calls.getTaskCount();
      case "completed_task_count" -> pool.calls.getCompletedTaskCount();
      case "core" -> pool.calls.getCorePoolSize();
      case "max" -> pool.calls.getMaximumPoolSize();
      case "keep_alive_ms" -> pool.calls.getKeepAliveTime(MILLISECONDS);
      case "allow_core_timeout" -> pool.calls.allowsCoreThreadTimeOut();
      case "is_shutdown" -> pool.calls.isShutdown();
      case "is_terminating" -> pool.calls.isTerminating();
      case "is_terminated" -> pool.calls.isTerminated();
      case "queue_size" ->
        Pool.orElse(() -> pool.calls.getQueue().size(), pool.calls::getQueueSize);
      case "remaining_capacity" -> pool.calls.getQueue().remainingCapacity();
      case "queue" -> {
        List<Runnable> queued = inTakingOrder(pool.calls.getQueue());
        run.deliberate.sawListing(pool.queue(), queued);
        yield run.names.ofAll(queued);
      }
      case "threads" -> run.threads.names();
      case "futures" -> {
        Map<String, String> states = new TreeMap<>();
        run.futures.forEach((task, future) -> states.put(task, stateOf(future)));
        yield states;
      }
      case "stages" -> run.stages.states();
      case "permits" -> {
        Map<String, Integer> permits = new TreeMap<>();
        run.semaphores.forEach((key, semaphore) -> permits.put(key, semaphore.availablePermits()));
        yield permits;
      }
      default -> throw run.fail("the Java runner has no field " + name);
    };
  }

  private static List<Runnable> inTakingOrder(BlockingQueue<Runnable> queue) {
    List<Runnable> queued = new ArrayList<>(queue);
    if (queue instanceof PriorityBlockingQueue<Runnable> sorted) {
      queued.sort(sorted.comparator());
    } else if (queue.getClass().getEnclosingClass() == ScheduledThreadPoolExecutor.class) {
      queued.sort(null);
    }
    return queued;
  }

  /** The part of a list that a trace keeps. If that is full, `more` gets the number left out. */
  private static <T> List<T> first(List<T> all, String field, JsonObject more) {
    if (all.size() < TRACE_WIDTH) {
      return all;
    }
    more.addProperty(field, all.size() - TRACE_WIDTH);
    return all.subList(0, TRACE_WIDTH);
  }
}
