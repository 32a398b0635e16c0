import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import poolprobe.Adapter;
import poolprobe.Context;
import poolprobe.Unsupported;

/** Spring's ThreadPoolTaskExecutor, with its default way to shut down. */
public class Spring implements Adapter {
  private final ThreadPoolTaskExecutor pool = new ThreadPoolTaskExecutor();

  @Override
  public Executor create(Context context) {
    pool.setCorePoolSize(context.core());
    pool.setMaxPoolSize(context.max());
    setKeepAliveTime(context.keepAliveMillis(), TimeUnit.MILLISECONDS);
    pool.setAllowCoreThreadTimeOut(context.allowCoreTimeout());
    pool.setQueueCapacity(switch (context.queueKind()) {
      case "synchronous" -> 0;
      case "priority" -> throw new Unsupported("priority queue");
      default -> {
        if (context.capacity() == 0) {
          throw new Unsupported("way to tell a capacity of 0 from a hand-off");
        }
        yield context.capacity();
      }
    });
    pool.setThreadFactory(context.threadFactory());
    pool.setRejectedExecutionHandler(context.handler());
    pool.initialize();
    return pool;
  }

  public void setKeepAliveTime(long time, TimeUnit unit) {
    long seconds = unit.toSeconds(time);
    if (unit.toMillis(time) != (int) seconds * 1000L) {
      throw new Unsupported("keep-alive but whole seconds");
    }
    pool.setKeepAliveSeconds((int) seconds);
  }

  public long getKeepAliveTime(TimeUnit unit) {
    return unit.convert(pool.getKeepAliveSeconds(), TimeUnit.SECONDS);
  }

  public void setMaximumPoolSize(int size) {
    pool.setMaxPoolSize(size);
  }

  public int getMaximumPoolSize() {
    return pool.getMaxPoolSize();
  }

  // Spring's own way to these is through the executor that it wraps.

  public BlockingQueue<Runnable> getQueue() {
    return pool.getThreadPoolExecutor().getQueue();
  }

  public void setThreadFactory(ThreadFactory factory) {
    pool.getThreadPoolExecutor().setThreadFactory(factory);
  }

  public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
    pool.getThreadPoolExecutor().setRejectedExecutionHandler(handler);
  }

  public boolean isShutdown() {
    return pool.getThreadPoolExecutor().isShutdown();
  }

  public boolean isTerminated() {
    return pool.getThreadPoolExecutor().isTerminated();
  }

  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return pool.getThreadPoolExecutor().awaitTermination(timeout, unit);
  }
}
