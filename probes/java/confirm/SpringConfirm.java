import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** How Spring's ThreadPoolTaskExecutor differs from the ThreadPoolExecutor that it wraps. */
public class SpringConfirm extends Confirm {
  public static void main(String[] arguments) {
    confirm("drops its queue and interrupts its tasks in shutdown", SpringConfirm::stops);
    confirm("does neither with setWaitForTasksToCompleteOnShutdown", SpringConfirm::drains);
    confirm("reports a core size that it has refused", SpringConfirm::reportsRefusedSize);
    finish();
  }

  private static ThreadPoolTaskExecutor pool() {
    var pool = new ThreadPoolTaskExecutor();
    pool.setCorePoolSize(1);
    pool.setMaxPoolSize(1);
    pool.initialize();
    return pool;
  }

  private static boolean stops() throws Exception {
    var pool = pool();
    Hold running = Hold.on(pool);
    var hasRun = new AtomicBoolean();
    pool.execute(() -> hasRun.set(true));
    pool.shutdown();
    return running.wasInterrupted()
        && pool.getThreadPoolExecutor().awaitTermination(1, TimeUnit.HOURS) && !hasRun.get();
  }

  private static boolean drains() throws Exception {
    var pool = pool();
    pool.setWaitForTasksToCompleteOnShutdown(true);
    Hold running = Hold.on(pool);
    Future<Boolean> queued = pool.submit(() -> true);
    pool.shutdown();
    running.release();
    return !running.wasInterrupted() && queued.get();
  }

  private static boolean reportsRefusedSize() {
    var pool = pool();
    return thrownBy(() -> pool.setCorePoolSize(4)) instanceof IllegalArgumentException
        && pool.getCorePoolSize() == 4 && pool.getThreadPoolExecutor().getCorePoolSize() == 1;
  }
}
