import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import poolprobe.Adapter;
import poolprobe.Context;
import poolprobe.Unsupported;

/**
 * Jetty's QueuedThreadPool. It has no `shutdown` to compare: its `stop` waits, interrupts half-way
 * through a timeout, and drops the queue.
 */
public class Jetty implements Adapter {
  private QueuedThreadPool pool;

  @Override
  public Executor create(Context context) throws Exception {
    if (!context.queueKind().equals("linked") && !context.queueKind().equals("array")) {
      throw new Unsupported(context.queueKind() + " queue");
    }
    long keepAlive = context.keepAliveMillis();
    if (keepAlive != (int) keepAlive || (keepAlive == 0 && context.max() > context.core())) {
      throw new Unsupported("keep-alive of " + keepAlive + " ms"); // its 0 means for ever
    }
    boolean isBounded = context.capacity() != Integer.MAX_VALUE;
    pool = new QueuedThreadPool(context.max(), context.core(), (int) keepAlive, 0,
        isBounded ? new BlockingArrayQueue<>(context.capacity()) : null, null,
        context.threadFactory());
    pool.start();
    return pool;
  }

  /** Jetty has no futures, so its users wrap their tasks like this. */
  public <T> Future<T> submit(Callable<T> task) {
    var future = new FutureTask<>(task);
    pool.execute(future);
    return future;
  }

  public int getPoolSize() {
    return pool.getThreads();
  }

  public int getActiveCount() {
    return pool.getBusyThreads();
  }

  public int getCorePoolSize() {
    return pool.getMinThreads();
  }

  public int getMaximumPoolSize() {
    return pool.getMaxThreads();
  }

  @Override
  public void cleanUp() throws Exception {
    pool.stop();
  }
}
