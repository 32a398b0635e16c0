package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonObject;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/** The JDK's executor for a load's settings, with its own queues and policies. */
final class LoadPools {
  private LoadPools() {}

  /** `dropped` hears of each task that a policy drops in silence. */
  static ThreadPoolExecutor make(
      JsonObject settings, ThreadFactory factory, Consumer<Runnable> dropped) {
    int core = settings.get("core").getAsInt();
    return switch (settings.get("kind").getAsString()) {
      case "cached" -> (ThreadPoolExecutor) Executors.newCachedThreadPool(factory);
      case "fixed", "single" -> (ThreadPoolExecutor) Executors.newFixedThreadPool(core, factory);
      case "scheduled", "single_scheduled" -> new ScheduledThreadPoolExecutor(core, factory);
      default -> threadPool(settings, factory, dropped);
    };
  }

  private static ThreadPoolExecutor threadPool(
      JsonObject settings, ThreadFactory factory, Consumer<Runnable> dropped) {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(settings.get("core").getAsInt(),
        settings.get("max").getAsInt(), settings.get("keep_alive_ms").getAsLong(), MILLISECONDS,
        queue(settings, dropped), factory, handler(settings.get("policy").getAsString(), dropped));
    pool.allowCoreThreadTimeOut(settings.get("allow_core_timeout").getAsBoolean());
    return pool;
  }

  private static RejectedExecutionHandler handler(String policy, Consumer<Runnable> dropped) {
    return switch (policy) {
      case "abort" -> new ThreadPoolExecutor.AbortPolicy();
      case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
      case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
      default -> (task, pool) -> dropped.accept(task);
    };
  }

  /** Only DiscardOldestPolicy calls the untimed `poll`, so what that returns is dropped. */
  private static BlockingQueue<Runnable> queue(JsonObject settings, Consumer<Runnable> dropped) {
    int capacity = settings.get("capacity").getAsInt();
    boolean fair = settings.get("fair").getAsBoolean();
    return switch (settings.get("queue").getAsString()) {
      case "synchronous" -> new SynchronousQueue<>(fair);
      case "priority" -> new PriorityBlockingQueue<>();
      case "array" -> arrayQueue(capacity, fair, dropped);
      default -> linkedQueue(capacity, dropped);
    };
  }

  @SuppressWarnings("serial")
  private static BlockingQueue<Runnable> arrayQueue(
      int capacity, boolean fair, Consumer<Runnable> dropped) {
    return new ArrayBlockingQueue<>(capacity, fair) {
      @Override
      public Runnable poll() {
        return told(dropped, super.poll());
      }
    };
  }

  @SuppressWarnings("serial")
  private static BlockingQueue<Runnable> linkedQueue(int capacity, Consumer<Runnable> dropped) {
    return new LinkedBlockingQueue<>(capacity) {
      @Override
      public Runnable poll() {
        return told(dropped, super.poll());
      }
    };
  }

  private static Runnable told(Consumer<Runnable> dropped, Runnable task) {
    if (task != null) {
      dropped.accept(task);
    }
    return task;
  }
}
