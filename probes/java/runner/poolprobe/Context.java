package poolprobe;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The scenario's side of one pool. It notes what {@link Adapter#create} asks for: a scenario that
 * needs a setting or a hook which was not asked for is unsupported.
 */
public interface Context {
  /** If you do not ask, you get only "thread_pool", and "fixed" and "cached" as settings of it. */
  String kind();

  int core();

  int max();

  long keepAliveMillis();

  /** If you do not ask, allowCoreThreadTimeOut is called on the new pool where needed. */
  boolean allowCoreTimeout();

  /** The JDK queue that the scenario asks for, with its hooks. Or read the next three. */
  BlockingQueue<Runnable> queue();

  /** "linked", "array", "synchronous" or "priority". */
  String queueKind();

  /** Integer.MAX_VALUE if the queue is unbounded. */
  int capacity();

  boolean fair();

  /** The policy as the JDK's handler, for a pool that is a ThreadPoolExecutor. Or read the next. */
  RejectedExecutionHandler handler();

  /** "abort", "caller_runs", "discard", "discard_oldest" or "custom". */
  String policy();

  ThreadFactory threadFactory();

  /**
   * For a pool that needs threads of its own class: pass it each one before it starts. It returns
   * that thread, or null if the scenario refuses it.
   */
  UnaryOperator<Thread> threadAdopter();

  // Each of these returns a function for the pool to call at that point, with the queued object.

  Consumer<Runnable> beforeExecute();

  BiConsumer<Runnable, Throwable> afterExecute();

  Runnable terminated();

  /** The handler for the policy "custom". */
  Consumer<Runnable> rejected();

  /** For a queue of the pool's own: wraps its untimed offer in the scenario's hooks. */
  OfferHooks offerHooks();

  Consumer<Runnable> beforeRemove();

  /** For a queue of the pool's own: call it first in take and in the timed poll. */
  Runnable beforeTake();

  /**
   * Call it with each object that `execute` is given, if you can. A future that is cancelled before
   * the runner has seen it no longer shows which task it held.
   */
  Consumer<Runnable> submitted();

  interface OfferHooks {
    boolean around(Runnable task, Predicate<Runnable> offer);
  }
}
