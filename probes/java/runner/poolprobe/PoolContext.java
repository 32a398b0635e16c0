package poolprobe;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One pool's settings and hooks, what the adapter asked for, and what the hooks were told. */
final class PoolContext implements Context {
  private static final long DEFAULT_KEEP_ALIVE_MILLIS = 60_000;

  private final Run run;
  private final String key;
  private final Node spec;
  private final Set<String> askedFor = ConcurrentHashMap.newKeySet();

  private final List<JsonObject> afterExecute = new ArrayList<>();
  private final List<JsonObject> rejected = new ArrayList<>();
  private final List<String> factoryCalls = new ArrayList<>();
  private volatile boolean inTerminatedHook;
  private int terminatedCalls;
  private int threadsCreated;

  PoolContext(Run run, String key, Node spec) {
    this.run = run;
    this.key = key;
    this.spec = new Node(spec.json().deepCopy());
    // What the JDK's factory methods pass to the constructor.
    JsonObject settings = this.spec.json();
    if (spec.text("kind").equals("fixed")) {
      settings.addProperty("max", spec.size("core"));
      settings.addProperty("keep_alive_ms", 0);
    } else if (spec.text("kind").equals("cached")) {
      settings.addProperty("core", 0);
      settings.addProperty("max", Integer.MAX_VALUE);
      settings.addProperty("queue", "synchronous");
    }
  }

  /** Whether the adapter read this setting, or connected this hook point. */
  boolean wasAskedFor(String name) {
    return askedFor.contains(name);
  }

  /** A pool that reads no setting is taken to have the plainest form: fixed size, no bound. */
  void requireSettings() {
    if (!List.of("fixed", "cached").contains(spec.text("kind"))) {
      require("kind", "thread_pool");
    }
    require("core", 1);
    if (spec.has("max") && !spec.text("kind").equals("fixed") && !wasAskedFor("max")
        && (spec.size("max") != spec.size("core") || spec.size("max") < 1)) {
      throw new Unsupported("maximum apart from its core size");
    }
    if (!spec.text("kind").equals("fixed")) {
      require("keep_alive_ms", DEFAULT_KEEP_ALIVE_MILLIS);
    }
    require("queue", "linked");
    require("capacity", null);
    require("fair", false);
    require("policy", "abort");
  }

  void requireHooks() {
    for (Node hook : run.scenario.children("hooks")) {
      String point = hook.text("on");
      if (!point.equals("done") && Run.poolKey(hook).equals(key)
          && !wasAskedFor(point.equals("uncaught") ? "new_thread" : point)) {
        throw new Unsupported(point + " hook");
      }
    }
  }

  private void require(String setting, Object plain) {
    JsonElement value = spec.json().get(setting);
    if (value != null && !value.equals(Json.of(plain)) && !wasAskedFor(setting)) {
      throw new Unsupported("setting for \"" + setting + "\": " + value);
    }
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

  boolean isInTerminatedHook() {
    return inTerminatedHook;
  }

  /** Notes the asking, and returns whether the scenario gives a value. */
  private boolean askFor(String name) {
    askedFor.add(name);
    return spec.has(name);
  }

  @Override
  public String kind() {
    askFor("kind");
    return spec.text("kind");
  }

  @Override
  public int core() {
    return askFor("core") ? spec.size("core") : 1;
  }

  @Override
  public int max() {
    return askFor("max") ? spec.size("max") : core();
  }

  @Override
  public long keepAliveMillis() {
    return askFor("keep_alive_ms") ? spec.number("keep_alive_ms") : DEFAULT_KEEP_ALIVE_MILLIS;
  }

  @Override
  public boolean allowCoreTimeout() {
    return askFor("allow_core_timeout") && spec.flag("allow_core_timeout");
  }

  @Override
  public BlockingQueue<Runnable> queue() {
    return new HookedQueues(run, this).make();
  }

  @Override
  public String queueKind() {
    return askFor("queue") ? spec.text("queue") : "linked";
  }

  @Override
  public int capacity() {
    return askFor("capacity") ? spec.size("capacity") : Integer.MAX_VALUE;
  }

  @Override
  public boolean fair() {
    return askFor("fair") && spec.flag("fair");
  }

  @Override
  public RejectedExecutionHandler handler() {
    return handlerFor(policy());
  }

  RejectedExecutionHandler handlerFor(String policy) {
    Consumer<Runnable> custom = rejected();
    return switch (policy) {
      case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
      case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
      case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
      case "custom" -> (task, executor) -> custom.accept(task);
      default -> new ThreadPoolExecutor.AbortPolicy();
    };
  }

  @Override
  public String policy() {
    return askFor("policy") ? spec.text("policy") : "abort";
  }

  @Override
  public ThreadFactory threadFactory() {
    askFor("new_thread");
    return factoryNamed(spec.text("name"));
  }

  ThreadFactory factoryNamed(String prefix) {
    var made = new AtomicInteger();
    return loop
        -> newThread(
            prefix, made, (name, startFails) -> run.threads.worker(name, key, loop, startFails));
  }

  @Override
  public UnaryOperator<Thread> threadAdopter() {
    askFor("new_thread");
    var made = new AtomicInteger();
    return thread -> newThread(spec.text("name"), made, (name, startFails) -> {
      if (startFails) {
        throw run.end(new Unsupported("way to make a thread that fails to start"));
      }
      return run.threads.adopt(thread, name, key);
    });
  }

  private Thread newThread(
      String prefix, AtomicInteger made, BiFunction<String, Boolean, Thread> make) {
    String caller = run.threads.currentName();
    if (caller.equals("main") && !run.pools.containsKey(key)) {
      // Workers that a constructor starts would otherwise race for their places in the line.
      new Settler(run).awaitSettled();
    }
    synchronized (this) {
      factoryCalls.add(caller);
    }
    Interpreter.Ending ending = run.hooks.fire("new_thread", key, null);
    if (ending == Interpreter.Ending.REFUSED || run.isOver()) {
      return null;
    }
    synchronized (this) {
      threadsCreated++;
    }
    return make.apply(
        prefix + "-" + made.incrementAndGet(), ending == Interpreter.Ending.START_FAILS);
  }

  private Consumer<Runnable> plainHook(String point) {
    askFor(point);
    return task -> run.hooks.fire(point, key, task);
  }

  @Override
  public Consumer<Runnable> beforeExecute() {
    return plainHook("before_execute");
  }

  @Override
  public Consumer<Runnable> beforeRemove() {
    return plainHook("before_remove");
  }

  @Override
  public Runnable beforeTake() {
    Consumer<Runnable> hook = plainHook("before_take");
    return () -> hook.accept(null);
  }

  @Override
  public Consumer<Runnable> submitted() {
    return run.names::of;
  }

  @Override
  public BiConsumer<Runnable, Throwable> afterExecute() {
    Consumer<Runnable> hook = plainHook("after_execute");
    return (task, thrown) -> {
      JsonObject call = Json.object("task", run.names.of(task), "exception",
          thrown == null ? null : run.interpreter.describe(thrown));
      synchronized (this) {
        afterExecute.add(call);
      }
      hook.accept(task);
    };
  }

  @Override
  public Runnable terminated() {
    Consumer<Runnable> hook = plainHook("terminated");
    return () -> {
      synchronized (this) {
        terminatedCalls++;
      }
      inTerminatedHook = true;
      try {
        hook.accept(null);
      } finally {
        inTerminatedHook = false;
      }
    };
  }

  @Override
  public Consumer<Runnable> rejected() {
    Consumer<Runnable> hook = plainHook("rejected");
    return task -> {
      JsonObject call = Json.object("task", run.names.of(task), "future", task instanceof Future,
          "thread", run.threads.currentName());
      synchronized (this) {
        rejected.add(call);
      }
      hook.accept(task);
    };
  }

  @Override
  public OfferHooks offerHooks() {
    askFor("before_offer");
    Consumer<Runnable> after = plainHook("after_offer");
    return (task, offer) -> {
      if (run.hooks.fire("before_offer", key, task) == Interpreter.Ending.REFUSED) {
        return false;
      }
      boolean taken = offer.test(task);
      after.accept(task);
      return taken;
    };
  }
}
