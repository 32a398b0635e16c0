import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jboss.threads.EnhancedQueueExecutor;
import org.jboss.threads.EnhancedQueueExecutor.Builder;
import org.jboss.threads.JBossExecutors;

/** How JBoss Threads' EnhancedQueueExecutor differs from ThreadPoolExecutor. */
public class JBossConfirm extends Confirm {
  public static void main(String[] arguments) {
    confirm(
        "adds threads up to its maximum before it queues", () -> growsFirst(sized(1, 2).build()));
    confirm("gives a task to an idle worker even below its core size",
        () -> reusesIdle(sized(2, 2).build()));
    confirm("wakes the worker that became idle last", () -> wakesLatest(sized(3, 3)::build));
    confirm("keeps a worker whose task throws, and does not tell the thread's handler",
        JBossConfirm::survives);
    confirm("tells a handler of its own instead", JBossConfirm::tellsItsOwnHandler);
    confirm("accepts a maximum of 0 or below core, and a negative keep-alive",
        JBossConfirm::acceptsBadArguments);
    confirm("raises its maximum to fit a new core size", JBossConfirm::raisesMaximum);
    confirm("lets core threads time out with a keep-alive of 0", JBossConfirm::timesOutAtZero);
    confirm("gives wrappers, not futures, to its hand-off and from shutdownNow",
        JBossConfirm::wrapsTasks);
    confirm("rejects a task if the factory returns null or throws, or the thread cannot start",
        JBossConfirm::rejectsWithoutThread);
    confirm("runs a task on the caller after shutdown, with a direct hand-off",
        JBossConfirm::handsOffAfterShutdown);
    confirm("accepts a task although the factory shuts it down", JBossConfirm::acceptsInShutdown);
    confirm("may run a queued task during shutdownNow", JBossConfirm::runsDuringShutdownNow);
    confirm("counts keep-alive from when a worker became idle, not from allowCoreThreadTimeOut",
        JBossConfirm::countsEarlierIdleTime);
    confirm("throws from awaitTermination on an interrupt, even with no need to wait",
        JBossConfirm::heedsNeedlessInterrupt);
    confirm("is already terminated in its termination task, and swallows that task's exception",
        JBossConfirm::terminatesFirst);
    finish();
  }

  private static Builder sized(int core, int max) {
    return new Builder()
        .setMaximumPoolSize(max)
        .setCorePoolSize(core)
        .setKeepAliveTime(Duration.ofHours(1))
        .setRegisterMBean(false);
  }

  /** The constructor takes a thread for timers, which must not come from `workers`. */
  private static EnhancedQueueExecutor build(Builder builder, ThreadFactory workers) {
    var isBuilt = new AtomicBoolean();
    builder.setThreadFactory(loop -> isBuilt.get() ? workers.newThread(loop) : new Thread(loop));
    var pool = builder.build();
    isBuilt.set(true);
    return pool;
  }

  private static boolean survives() {
    var reports = new Reports();
    return keepsItsWorker(build(sized(1, 1), reports)) && reports.uncaught.isEmpty();
  }

  private static boolean tellsItsOwnHandler() {
    var told = new CompletableFuture<Throwable>();
    var pool = sized(1, 1).setExceptionHandler((thread, thrown) -> told.complete(thrown)).build();
    pool.execute(Confirm::boom);
    return told.join() instanceof IllegalStateException;
  }

  private static boolean acceptsBadArguments() {
    return sized(0, 0).build().getMaximumPoolSize() == 0
        && sized(2, 1).build().getCorePoolSize() == 1
        && thrownBy(() -> sized(1, 1).setKeepAliveTime(Duration.ofMillis(-1)).build()) == null;
  }

  private static boolean raisesMaximum() {
    var pool = sized(2, 3).build();
    pool.setCorePoolSize(4);
    return pool.getMaximumPoolSize() == 4;
  }

  private static boolean timesOutAtZero() {
    var pool = sized(1, 1).setKeepAliveTime(Duration.ZERO).build();
    pool.allowCoreThreadTimeOut(true);
    return pool.allowsCoreThreadTimeOut();
  }

  private static boolean wrapsTasks() {
    var handedOff = new CompletableFuture<Runnable>();
    var pool = sized(1, 1).setMaximumQueueSize(1).setHandoffExecutor(handedOff::complete).build();
    var running = new Hold();
    pool.execute(() -> {
      running.run();
      new Hold().run(); // outlasts the interrupt, so that the queue is left to shutdownNow
    });
    running.worker();
    pool.submit(Confirm::nothing);
    pool.submit(Confirm::nothing);
    return !(handedOff.join() instanceof Future) && !(pool.shutdownNow().get(0) instanceof Future);
  }

  private static boolean rejectsWithoutThread() {
    ThreadFactory throwing = loop -> {
      throw new IllegalStateException();
    };
    ThreadFactory unstartable = loop -> Thread.currentThread();
    return List.of(loop -> null, throwing, unstartable).stream().allMatch(factory -> {
      var pool = build(sized(1, 1), factory);
      return thrownBy(() -> pool.execute(Confirm::nothing)) instanceof RejectedExecutionException;
    });
  }

  private static boolean handsOffAfterShutdown() {
    var pool = sized(1, 1).setHandoffExecutor(JBossExecutors.directExecutor()).build();
    pool.shutdown();
    return nextWorker(pool) == Thread.currentThread();
  }

  private static boolean acceptsInShutdown() {
    var pool = new AtomicReference<EnhancedQueueExecutor>();
    pool.set(build(sized(1, 1), loop -> {
      pool.get().shutdown();
      return new Thread(loop);
    }));
    return nextWorker(pool.get()) != Thread.currentThread() && pool.get().isShutdown();
  }

  /** It interrupts before it drains. A slow `interrupt` makes the worker win that race. */
  private static boolean runsDuringShutdownNow() {
    var ran = new CompletableFuture<Boolean>();
    var pool = build(sized(1, 1), loop -> new Thread(loop) {
      @Override
      public void interrupt() {
        super.interrupt();
        if (currentThread() != this) {
          ran.join();
        }
      }
    });
    Hold.on(pool);
    pool.execute(() -> ran.complete(true));
    return pool.shutdownNow().isEmpty() && ran.isDone();
  }

  /** A core worker that has been idle for long enough leaves without waiting again. */
  private static boolean countsEarlierIdleTime() throws Exception {
    var waitsAtExit = new CompletableFuture<Long>();
    var builder = sized(1, 1).setKeepAliveTime(Duration.ofMillis(100));
    var pool = build(builder, loop -> new Thread(() -> {
      loop.run();
      waitsAtExit.complete(waitsOf(Thread.currentThread()));
    }));
    Thread worker = nextWorker(pool);
    until(() -> worker.getState() == Thread.State.WAITING); // untimed: its keep-alive has passed
    long waits = waitsOf(worker);
    pool.allowCoreThreadTimeOut(true);
    return waitsAtExit.join() == waits;
  }

  /** Asking for a stack frame makes the JVM let a thread finish parking first. */
  private static long waitsOf(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), 1).getWaitedCount();
  }

  private static boolean heedsNeedlessInterrupt() {
    var pool = sized(1, 1).build();
    Thread.currentThread().interrupt();
    return thrownBy(() -> pool.awaitTermination(0, TimeUnit.SECONDS))
               instanceof InterruptedException;
  }

  private static boolean terminatesFirst() {
    var pool = new AtomicReference<EnhancedQueueExecutor>();
    var wasTerminated = new AtomicBoolean();
    Runnable task = () -> {
      wasTerminated.set(pool.get().isTerminated());
      boom();
    };
    pool.set(sized(1, 1).setTerminationTask(task).build());
    return thrownBy(pool.get()::shutdown) == null && wasTerminated.get();
  }
}
