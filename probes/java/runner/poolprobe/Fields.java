package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Reads the fields of `observe` steps and of trace frames. */
final class Fields {
  private static final int TRACE_WIDTH = 32;

  private final Run run;

  Fields(Run run) {
    this.run = run;
  }

  JsonObject observe(Node step) {
    var values = new JsonObject();
    for (String name : step.texts("of")) {
      values.add(name, read(name, run.pool(step)));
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
    for (ScenarioThread thread : run.threads.live()) {
      if (thread.task != null && threads.contains(thread.getName())) {
        running.put(thread.getName(), thread.task);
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

  /** Leaves the interrupt flag alone: `get` on a finished future does not look at it. */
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
      throw new IllegalStateException("get blocked on a finished future", e);
    }
  }

  private JsonElement read(String name, Pool pool) {
    JsonElement recorded = run.journal.field(name);
    if (recorded == null) {
      recorded = pool.field(name);
    }
    return recorded != null ? recorded : Json.of(ask(name, pool));
  }

  private Object ask(String name, Pool pool) {
    return switch (name) {
      case "pool_size" -> pool.executor().getPoolSize();
      case "active_count" -> pool.executor().getActiveCount();
      case "largest_pool_size" -> pool.executor().getLargestPoolSize();
      case "task_count" -> pool.executor().getTaskCount();
      case "completed_task_count" -> pool.executor().getCompletedTaskCount();
      case "core" -> pool.executor().getCorePoolSize();
      case "max" -> pool.executor().getMaximumPoolSize();
      case "keep_alive_ms" -> pool.executor().getKeepAliveTime(MILLISECONDS);
      case "allow_core_timeout" -> pool.executor().allowsCoreThreadTimeOut();
      case "is_shutdown" -> pool.service.isShutdown();
      case "is_terminating" -> pool.executor().isTerminating();
      case "is_terminated" -> pool.service.isTerminated();
      case "queue_size" -> pool.queue().size();
      case "remaining_capacity" -> pool.queue().remainingCapacity();
      case "queue" -> {
        List<Runnable> queued = inTakingOrder(pool.queue());
        run.deliberate.sawListing(pool.queue(), queued);
        yield run.names.ofAll(queued);
      }
      case "threads" -> run.threads.names();
      case "futures" -> {
        Map<String, String> states = new TreeMap<>();
        run.futures.forEach((task, future) -> states.put(task, stateOf(future)));
        yield states;
      }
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
