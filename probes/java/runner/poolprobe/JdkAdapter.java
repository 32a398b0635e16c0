package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** The JDK's own executors: the reference. */
final class JdkAdapter implements Adapter {
  @Override
  public Executor create(Context context) {
    ThreadFactory factory = context.threadFactory();
    return switch (context.kind()) {
      case "thread_pool" -> threadPool(context, factory);
      case "scheduled" -> scheduled(context, factory);
      case "fixed" -> Executors.newFixedThreadPool(context.core(), factory);
      case "cached" -> Executors.newCachedThreadPool(factory);
      case "single" -> Executors.newSingleThreadExecutor(factory);
      default -> Executors.newSingleThreadScheduledExecutor(factory);
    };
  }

  private static Executor threadPool(Context context, ThreadFactory factory) {
    var before = context.beforeExecute();
    var after = context.afterExecute();
    var terminated = context.terminated();
    return new ThreadPoolExecutor(context.core(), context.max(), context.keepAliveMillis(),
        MILLISECONDS, context.queue(), factory, context.handler()) {
      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        before.accept(task);
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        after.accept(task, thrown);
      }

      @Override
      protected void terminated() {
        terminated.run();
      }
    };
  }

  private static Executor scheduled(Context context, ThreadFactory factory) {
    var before = context.beforeExecute();
    var after = context.afterExecute();
    var terminated = context.terminated();
    return new ScheduledThreadPoolExecutor(context.core(), factory, context.handler()) {
      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        before.accept(task);
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        after.accept(task, thrown);
      }

      @Override
      protected void terminated() {
        terminated.run();
      }
    };
  }
}
