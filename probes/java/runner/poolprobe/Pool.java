package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** One executor, made by an adapter as a scenario describes it. */
final class Pool {
  final PoolContext context;
  final Calls calls;

  /**
   * Where invokeAll and invokeAny go: to the subject's own. The JDK's executors all inherit theirs
   * from AbstractExecutorService, so for them a stand-in that names each future does the same.
   */
  final ExecutorService invoker;

  final CompletionService<String> completions;

  /** From the latest shutdown_now. */
  volatile List<Runnable> returned = List.of();

  private final Run run;
  private final Adapter adapter;

  /** Each thread in awaitTermination, to the real time of its deadline in milliseconds. */
  private final Map<Thread, Double> terminationWaits = new ConcurrentHashMap<>();

  Pool(Run run, String key, Node spec, Adapter adapter) throws Exception {
    this.run = run;
    context = new PoolContext(run, key, spec);
    this.adapter = adapter;
    Executor executor;
    try {
      executor = adapter.create(context);
    } catch (Exception refusal) {
      // A refusal is an answer even if it came before the other settings were read.
      if (!spec.has("as") && !run.isReference) {
        context.requireSettings();
      }
      throw refusal;
    }
    if (executor == null) {
      throw Main.cannotStart(new Prepare.Refusal("the adapter's create returned null"));
    }
    calls = Calls.on(List.of(adapter, executor));
    invoker = run.isReference ? new NamingExecutor(calls, run.names) : calls;
    completions = new ExecutorCompletionService<>(run.isReference ? invoker : executor);
  }

  /** Apart from the constructor, so that a pool which fails here is still stopped. */
  void finishSetUp(Node spec) {
    if (!run.isReference) {
      context.requireSettings();
      context.requireHooks();
    }
    if (spec.flag("allow_core_timeout") && !context.wasAskedFor("allow_core_timeout")) {
      calls.allowCoreThreadTimeOut(true);
    }
    run.deliberate.sawSizes(spec);
  }

  /** Whether the runner is told of what happens at this hook point. */
  boolean isConnected(String point) {
    return run.isReference || context.wasAskedFor(point);
  }

  /** Null if the pool hides it. */
  BlockingQueue<Runnable> queue() {
    return orElse(calls::getQueue, () -> null);
  }

  /** What `first` gives, or `second` if the pool lacks that. */
  static <T> T orElse(Supplier<T> first, Supplier<T> second) {
    try {
      return first.get();
    } catch (Unsupported lack) {
      return second.get();
    }
  }

  void set(Node step) {
    for (String setting : step.keys()) {
      switch (setting) {
        case "core" -> calls.setCorePoolSize(step.size(setting));
        case "max" -> calls.setMaximumPoolSize(step.size(setting));
        case "keep_alive_ms" -> calls.setKeepAliveTime(step.number(setting), MILLISECONDS);
        case "allow_core_timeout" -> calls.allowCoreThreadTimeOut(step.flag(setting));
        case "policy" -> setPolicy(step.text(setting));
        case "factory" -> calls.setThreadFactory(context.factoryNamed(step.text(setting)));
        case "remove_on_cancel" -> calls.setRemoveOnCancelPolicy(step.flag(setting));
        case "run_delayed_after_shutdown" ->
          calls.setExecuteExistingDelayedTasksAfterShutdownPolicy(step.flag(setting));
        case "run_periodic_after_shutdown" ->
          calls.setContinueExistingPeriodicTasksAfterShutdownPolicy(step.flag(setting));
        default -> {
        } // do, as, pool, runs
      }
    }
    run.deliberate.sawSizes(step);
  }

  private void setPolicy(String policy) {
    try {
      calls.setPolicy(policy);
    } catch (Unsupported lack) {
      calls.setRejectedExecutionHandler(context.handlerFor(policy));
    }
  }

  boolean awaitTermination(long millis) throws InterruptedException {
    Thread waiter = Thread.currentThread();
    terminationWaits.put(waiter, System.nanoTime() / 1e6 + millis);
    try {
      return calls.awaitTermination(millis, MILLISECONDS);
    } finally {
      terminationWaits.remove(waiter);
    }
  }

  boolean holdsUpAnExpiredWait() {
    double now = System.nanoTime() / 1e6;
    return context.isInTerminatedHook()
        && terminationWaits.values().stream().anyMatch(end -> end <= now);
  }

  /** For clean-up: the firmest stop that the pool has. */
  void stop() throws Exception {
    for (Runnable way : List.<Runnable>of(calls::shutdownNow, calls::shutdown)) {
      try {
        way.run();
        return;
      } catch (Unsupported lack) {
        // Try the next.
      }
    }
    adapter.cleanUp();
  }
}
