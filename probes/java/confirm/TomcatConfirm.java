import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/** How Tomcat's ThreadPoolExecutor, with its TaskQueue, differs from the JDK's. */
public class TomcatConfirm extends Confirm {
  public static void main(String[] arguments) {
    confirm("starts its core threads at once", () -> pool(3, 3, Thread::new).getPoolSize() == 3);
    confirm("adds threads up to its maximum before it queues",
        () -> growsFirst(pool(1, 2, Thread::new)));
    confirm("throws the factory's exception from its constructor", TomcatConfirm::failsEarly);
    confirm("does not use a new factory for its core threads", TomcatConfirm::ignoresNewFactory);
    confirm("runs terminated on a worker even if it never had a task", TomcatConfirm::endsOnWorker);
    finish();
  }

  private static ThreadPoolExecutor pool(int core, int max, ThreadFactory factory) {
    var queue = new TaskQueue();
    var pool = new ThreadPoolExecutor(core, max, 1, TimeUnit.HOURS, queue, factory);
    queue.setParent(pool);
    return pool;
  }

  private static boolean failsEarly() {
    var refusal = new IllegalStateException();
    return thrownBy(() -> pool(1, 1, loop -> { throw refusal; })) == refusal;
  }

  private static boolean ignoresNewFactory() {
    var pool = pool(1, 1, loop -> new Thread(loop, "old"));
    pool.setThreadFactory(loop -> new Thread(loop, "new"));
    return nextWorker(pool).getName().equals("old");
  }

  private static boolean endsOnWorker() {
    var start = new Hold(); // or else the worker could leave while shutdown is still running
    ThreadFactory factory = loop -> new Thread(() -> {
      start.run();
      loop.run();
    });
    var ender = new CompletableFuture<Thread>();
    new ThreadPoolExecutor(1, 1, 1, TimeUnit.HOURS, new TaskQueue(), factory) {
      @Override
      protected void terminated() {
        ender.complete(Thread.currentThread());
      }
    }.shutdown();
    start.release();
    return ender.join() == start.worker();
  }
}
