import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import poolprobe.Adapter;
import poolprobe.Context;

/** The JDK's ForkJoinPool, as Executors.newWorkStealingPool makes it. */
public class ForkJoin implements Adapter {
  private ForkJoinPool pool;

  @Override
  public Executor create(Context context) {
    var adopt = context.threadAdopter();
    ForkJoinPool.ForkJoinWorkerThreadFactory factory = owner
        -> (ForkJoinWorkerThread) adopt.apply(
            ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner));
    pool = new ForkJoinPool(context.core(), factory, null, true);
    return pool;
  }

  public int getActiveCount() {
    return pool.getActiveThreadCount();
  }

  public long getQueueSize() {
    return pool.getQueuedSubmissionCount() + pool.getQueuedTaskCount();
  }
}
