package poolprobe;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * One run of one scenario: its parts, and its answer once there is one.
 *
 * <p>The runner guards its own state with monitors and atomics only. Unlike the locks of
 * java.util.concurrent they leave a thread's interrupt flag and park permit alone.
 */
final class Run {
  private static final int USUAL_JITTERS = 500;

  final Node scenario;
  final Supplier<Adapter> adapters;

  /** Whether the pools are the JDK's own. */
  final boolean isReference;

  final Journal journal = new Journal();
  final Names names = new Names();
  final Deliberate deliberate = new Deliberate();
  final Threads threads = new Threads(this);
  final Interpreter interpreter = new Interpreter(this);
  final Fields fields = new Fields(this);
  final Script script = new Script(this);
  final Timers timers = new Timers(this);
  final Stages stages = new Stages(this);
  final Clock clock;
  final Hooks hooks;

  /** By key; the scenario's first pool has the key "". */
  final Map<String, Pool> pools = new ConcurrentHashMap<>();
  final Map<String, CountDownLatch> gates = new ConcurrentHashMap<>();
  final Map<String, Semaphore> semaphores = new HashMap<>();
  final Map<String, Future<?>> futures = new ConcurrentHashMap<>();

  private final Map<String, Task> tasks = new ConcurrentHashMap<>();
  private final Thread supervisor = Thread.currentThread();
  private final Random jitter;
  private final AtomicInteger jitters = new AtomicInteger();
  private volatile JsonObject answer;

  Run(Node scenario, Supplier<Adapter> adapters) {
    this.scenario = scenario;
    this.adapters = adapters;
    isReference = adapters.get() instanceof JdkAdapter;
    clock = new Clock(this);
    hooks = new Hooks(this);
    Node options = scenario.child("options");
    jitter =
        options.has("jitter") ? new Random(options.number("jitter") * 0x9E3779B97F4A7C15L) : null;
    Node permits = scenario.child("semaphores");
    for (String name : permits.keys()) {
      semaphores.put(name, new Semaphore(permits.size(name), true));
    }
  }

  static String poolKey(Node stepOrHook) {
    return stepOrHook.has("pool") ? stepOrHook.text("pool") : "";
  }

  Pool pool(Node step) {
    Pool pool = pools.get(poolKey(step));
    if (pool == null) {
      throw fail("a hook uses the pool while its constructor is still running");
    }
    return pool;
  }

  Task task(String name) {
    return tasks.computeIfAbsent(name, key -> new Task(this, key));
  }

  CountDownLatch gate(String name) {
    return gates.computeIfAbsent(name, key -> new CountDownLatch(1));
  }

  Future<?> future(String task) {
    Future<?> future = futures.get(task);
    if (future == null) {
      throw fail("task " + task + " has no future yet");
    }
    return future;
  }

  void publish(String task, Future<?> future) {
    names.assign(future, task);
    futures.put(task, future);
  }

  interface TimedCall<T> {
    T call(long millis) throws Exception;
  }

  /** Makes a call with the step's timeout. */
  <T> T timed(Node step, TimedCall<T> call) throws Exception {
    long millis = step.number("timeout_ms");
    return clock.timed(millis, () -> call.call(millis));
  }

  /** Makes the timed form of a call if the step has a timeout. */
  <T> T waiting(Node step, Callable<T> untimed, TimedCall<T> timed) throws Exception {
    return step.has("timeout_ms") ? timed(step, timed) : untimed.call();
  }

  /** Spins, because a sleeping thread would look settled. Late in a long run it seldom does. */
  void jitter() {
    if (jitter != null
        && jitter.nextInt(jitters.incrementAndGet() <= USUAL_JITTERS ? 2 : 50) == 0) {
      long end = System.nanoTime() + jitter.nextInt(300_000);
      while (System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
    }
  }

  /** Ends the run with an error. The caller throws the result. */
  Error fail(String cause) {
    finish(Json.object("error", cause));
    return new Thrown.Abandoned();
  }

  /** Ends the run as unsupported. The caller throws the result. */
  Error end(Unsupported lack) {
    finish(Json.object("unsupported", lack.getMessage()));
    return new Thrown.Abandoned();
  }

  /** The first answer stands. From then on, steps and hooks do nothing. */
  synchronized void finish(JsonObject first) {
    if (answer == null) {
      deliberate.addTo(first);
      answer = first;
      callSupervisor();
    }
  }

  boolean isOver() {
    return answer != null;
  }

  /** Ends the supervisor's current or next pause. */
  void callSupervisor() {
    LockSupport.unpark(supervisor);
  }

  /** Null until there is one. */
  JsonObject answer() {
    return answer;
  }

  /** Call with the process settled: some differences show only in a state that lasts. */
  void lookForDeliberateDifferences() {
    timers.lookForDeliberateDifference();
    for (Pool pool : pools.values()) {
      if (pool.holdsUpAnExpiredWait()) {
        deliberate.sawWaitOutlastItsTimeout();
      }
    }
  }
}
