import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** How Jetty's QueuedThreadPool differs from ThreadPoolExecutor. */
public class JettyConfirm extends Confirm {
  private static final int HOUR = 3_600_000;

  public static void main(String[] arguments) {
    System.setProperty("org.eclipse.jetty.util.log.announce", "false");
    System.setProperty("org.eclipse.jetty.LEVEL", "OFF");
    confirm("starts its core threads at once", () -> pool(3, 3, Thread::new).getThreads() == 3);
    confirm("adds threads up to its maximum before it queues",
        () -> growsFirst(pool(1, 2, Thread::new)));
    confirm("keeps a worker whose task throws, and tells no uncaught-exception handler",
        JettyConfirm::survives);
    confirm("cannot start if its factory returns null or throws", JettyConfirm::needsThreads);
    confirm("accepts a negative minimum or idle timeout, and a maximum of 0",
        JettyConfirm::acceptsBadArguments);
    confirm("accepts a queue of capacity 0, and then rejects", JettyConfirm::rejectsAtCapacityZero);
    confirm("retires one idle thread for each idle timeout", JettyConfirm::shrinksSlowly);
    confirm("has neither shutdown nor shutdownNow", JettyConfirm::hasNoShutdown);
    finish();
  }

  private static QueuedThreadPool pool(int min, int max, ThreadFactory factory) throws Exception {
    return pool(min, max, HOUR, null, factory);
  }

  private static QueuedThreadPool pool(int min, int max, int idleMillis,
      BlockingQueue<Runnable> queue, ThreadFactory factory) throws Exception {
    var pool = new QueuedThreadPool(max, min, idleMillis, 0, queue, null, factory);
    pool.start();
    return pool;
  }

  private static boolean survives() throws Exception {
    var reports = new Reports();
    return keepsItsWorker(pool(1, 1, reports)) && reports.uncaught.isEmpty();
  }

  private static boolean needsThreads() {
    var refusal = new IllegalStateException();
    return thrownBy(() -> pool(1, 1, loop -> null)) instanceof NullPointerException
        && thrownBy(() -> pool(1, 1, loop -> { throw refusal; })) == refusal;
  }

  private static boolean acceptsBadArguments() throws Exception {
    return pool(-1, 1, Thread::new).isRunning() && pool(0, 0, Thread::new).isRunning()
        && pool(1, 1, -1, null, Thread::new).isRunning();
  }

  private static boolean rejectsAtCapacityZero() throws Exception {
    var pool = pool(1, 1, HOUR, new BlockingArrayQueue<>(0), Thread::new);
    return thrownBy(() -> pool.execute(Confirm::nothing)) instanceof RejectedExecutionException;
  }

  /** The JDK's five would leave together, after 100 ms. A slow machine only adds to the time. */
  private static boolean shrinksSlowly() throws Exception {
    var pool = pool(1, 6, 100, null, Thread::new);
    List<Hold> holds = Stream.generate(() -> Hold.on(pool)).limit(6).toList();
    long start = System.nanoTime();
    holds.forEach(Hold::release);
    until(() -> pool.getThreads() == 1);
    return System.nanoTime() - start >= TimeUnit.MILLISECONDS.toNanos(300);
  }

  private static boolean hasNoShutdown() {
    return Arrays.stream(QueuedThreadPool.class.getMethods())
        .noneMatch(method -> method.getName().startsWith("shutdown"));
  }
}
