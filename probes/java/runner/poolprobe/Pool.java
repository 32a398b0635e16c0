package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** One of the JDK's executors, built as a scenario describes it, and what its hooks were told. */
final class Pool {
  final String key;
  final ExecutorService service;

  /**
   * Hands tasks to the service, first naming them. The futures that invokeAll, invokeAny and a
   * completion service make can be cancelled before anyone else sees them, and a preset has no hook
   * to see them in. Every executor here inherits those calls from AbstractExecutorService.
   */
  final ExecutorService naming;

  final CompletionService<String> completions;

  /** From the latest shutdown_now. */
  volatile List<Runnable> returned = List.of();

  private final Run run;
  private final List<JsonObject> afterExecute = new ArrayList<>();
  private final List<JsonObject> rejected = new ArrayList<>();
  private final List<String> factoryCalls = new ArrayList<>();

  /** Each thread in awaitTermination, to the real time of its deadline in milliseconds. */
  private final Map<Thread, Double> terminationWaits = new ConcurrentHashMap<>();

  private volatile boolean inTerminatedHook;
  private int terminatedCalls;
  private int threadsCreated;

  Pool(Run run, String key, Node spec) {
    this.run = run;
    this.key = key;
    ThreadFactory factory = factory(spec.text("name"));
    service = switch (spec.text("kind")) {
      case "fixed" -> Executors.newFixedThreadPool(spec.size("core"), factory);
      case "cached" -> Executors.newCachedThreadPool(factory);
      case "single" -> Executors.newSingleThreadExecutor(factory);
      case "single_scheduled" -> Executors.newSingleThreadScheduledExecutor(factory);
      case "scheduled" -> HookedExecutors.scheduled(this, spec, factory, handler(spec));
      default ->
        HookedExecutors.threadPool(
            this, spec, HookedQueues.make(run, key, spec), factory, handler(spec));
    };
    if (spec.flag("allow_core_timeout")) {
      executor().allowCoreThreadTimeOut(true);
    }
    run.deliberate.sawSizes(spec);
    naming = new NamingExecutor(service, run.names);
    completions = new ExecutorCompletionService<>(naming);
  }

  ThreadPoolExecutor executor() {
    return (ThreadPoolExecutor) service;
  }

  /** Null if this kind of pool hides it. */
  BlockingQueue<Runnable> queue() {
    return service instanceof ThreadPoolExecutor executor ? executor.getQueue() : null;
  }

  void set(Node step) {
    for (String setting : step.keys()) {
      switch (setting) {
        case "core" -> executor().setCorePoolSize(step.size(setting));
        case "max" -> executor().setMaximumPoolSize(step.size(setting));
        case "keep_alive_ms" -> executor().setKeepAliveTime(step.number(setting), MILLISECONDS);
        case "allow_core_timeout" -> executor().allowCoreThreadTimeOut(step.flag(setting));
        case "policy" -> executor().setRejectedExecutionHandler(handler(step));
        case "factory" -> executor().setThreadFactory(factory(step.text(setting)));
        case "remove_on_cancel" -> scheduled().setRemoveOnCancelPolicy(step.flag(setting));
        case "run_delayed_after_shutdown" ->
          scheduled().setExecuteExistingDelayedTasksAfterShutdownPolicy(step.flag(setting));
        case "run_periodic_after_shutdown" ->
          scheduled().setContinueExistingPeriodicTasksAfterShutdownPolicy(step.flag(setting));
        default -> {
        } // do, as, pool, runs
      }
    }
    run.deliberate.sawSizes(step);
  }

  /** Null if the field is not one that the hooks feed. */
  synchronized JsonElement field(String name) {
    return switch (name) {
      case "after_execute" -> Json.of(afterExecute);
      case "rejected" -> Json.of(rejected);
      case "factory_calls" -> Json.of(factoryCalls);
      case "terminated_calls" -> Json.of(terminatedCalls);
      case "threads_created" -> Json.of(threadsCreated);
      default -> null;
    };
  }

  void beforeExecute(Runnable task) {
    run.hooks.fire("before_execute", key, task);
  }

  void afterExecute(Runnable task, Throwable thrown) {
    JsonObject call = Json.object("task", run.names.of(task), "exception",
        thrown == null ? null : run.interpreter.describe(thrown));
    synchronized (this) {
      afterExecute.add(call);
    }
    run.hooks.fire("after_execute", key, task);
  }

  void terminated() {
    synchronized (this) {
      terminatedCalls++;
    }
    inTerminatedHook = true;
    try {
      run.hooks.fire("terminated", key, null);
    } finally {
      inTerminatedHook = false;
    }
  }

  boolean awaitTermination(long millis) throws InterruptedException {
    Thread waiter = Thread.currentThread();
    terminationWaits.put(waiter, System.nanoTime() / 1e6 + millis);
    try {
      return service.awaitTermination(millis, MILLISECONDS);
    } finally {
      terminationWaits.remove(waiter);
    }
  }

  boolean holdsUpAnExpiredWait() {
    double now = System.nanoTime() / 1e6;
    return inTerminatedHook && terminationWaits.values().stream().anyMatch(end -> end <= now);
  }

  private ScheduledThreadPoolExecutor scheduled() {
    return (ScheduledThreadPoolExecutor) service;
  }

  private RejectedExecutionHandler handler(Node spec) {
    return switch (spec.text("policy")) {
      case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
      case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
      case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
      case "custom" -> (task, executor) -> reject(task);
      default -> new ThreadPoolExecutor.AbortPolicy();
    };
  }

  private void reject(Runnable task) {
    JsonObject call = Json.object("task", run.names.of(task), "future", task instanceof Future,
        "thread", Thread.currentThread().getName());
    synchronized (this) {
      rejected.add(call);
    }
    run.hooks.fire("rejected", key, task);
  }

  private ThreadFactory factory(String prefix) {
    var made = new AtomicInteger();
    return loop -> {
      synchronized (this) {
        factoryCalls.add(Thread.currentThread().getName());
      }
      Interpreter.Ending ending = run.hooks.fire("new_thread", key, null);
      if (ending == Interpreter.Ending.REFUSED || run.isOver()) {
        return null;
      }
      synchronized (this) {
        threadsCreated++;
      }
      return run.threads.worker(prefix + "-" + made.incrementAndGet(), key, loop,
          ending == Interpreter.Ending.START_FAILS);
    };
  }
}
