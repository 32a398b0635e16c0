import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import poolprobe.Adapter;
import poolprobe.Context;
import poolprobe.Unsupported;

/** Tomcat's ThreadPoolExecutor with its TaskQueue, as a connector sets them up. */
public class Tomcat implements Adapter {
  private ThreadPoolExecutor pool;
  private Consumer<Runnable> rejected;

  @Override
  public Executor create(Context context) {
    // TaskQueue is first in, first out, and has a capacity, so it stands for either of these.
    if (!context.queueKind().equals("linked") && !context.queueKind().equals("array")) {
      throw new Unsupported(context.queueKind() + " queue");
    }
    var queue = new TaskQueue(context.capacity());
    var submitted = context.submitted();
    var before = context.beforeExecute();
    var after = context.afterExecute();
    var terminated = context.terminated();
    rejected = context.rejected();
    pool = new ThreadPoolExecutor(context.core(), context.max(), context.keepAliveMillis(),
        TimeUnit.MILLISECONDS, queue, context.threadFactory(), handler(context.policy())) {
      @Override
      public void execute(Runnable task) {
        submitted.accept(task);
        super.execute(task);
      }

      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        before.accept(task);
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        super.afterExecute(task, thrown);
        after.accept(task, thrown);
      }

      @Override
      protected void terminated() {
        terminated.run();
      }
    };
    queue.setParent(pool);
    return pool;
  }

  public void setPolicy(String policy) {
    pool.setRejectedExecutionHandler(handler(policy));
  }

  private ThreadPoolExecutor.RejectedExecutionHandler handler(String policy) {
    return switch (policy) {
      case "caller_runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
      case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
      case "discard_oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
      case "custom" -> (task, executor) -> rejected.accept(task);
      default -> new ThreadPoolExecutor.AbortPolicy();
    };
  }
}
