package poolprobe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** The two executors that can be subclassed, with their three hooks passed to a {@link Pool}. */
final class HookedExecutors {
  private HookedExecutors() {}

  static ThreadPoolExecutor threadPool(Pool pool, Node spec, BlockingQueue<Runnable> queue,
      ThreadFactory factory, RejectedExecutionHandler handler) {
    return new ThreadPoolExecutor(spec.size("core"), spec.size("max"), spec.number("keep_alive_ms"),
        MILLISECONDS, queue, factory, handler) {
      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        pool.beforeExecute(task);
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        pool.afterExecute(task, thrown);
      }

      @Override
      protected void terminated() {
        pool.terminated();
      }
    };
  }

  static ThreadPoolExecutor scheduled(
      Pool pool, Node spec, ThreadFactory factory, RejectedExecutionHandler handler) {
    return new ScheduledThreadPoolExecutor(spec.size("core"), factory, handler) {
      @Override
      protected void beforeExecute(Thread thread, Runnable task) {
        pool.beforeExecute(task);
      }

      @Override
      protected void afterExecute(Runnable task, Throwable thrown) {
        pool.afterExecute(task, thrown);
      }

      @Override
      protected void terminated() {
        pool.terminated();
      }
    };
  }
}
