import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.jboss.threads.EnhancedQueueExecutor;
import org.jboss.threads.JBossExecutors;
import poolprobe.Adapter;
import poolprobe.Context;
import poolprobe.Unsupported;

/** JBoss Threads' EnhancedQueueExecutor, which WildFly and Quarkus use. */
public class JBoss implements Adapter {
  static {
    // Without these its counters read -1.
    System.setProperty("jboss.threads.eqe.statistics", "true");
    System.setProperty("jboss.threads.eqe.statistics.active-count", "true");
  }

  private volatile boolean isBuilt;

  @Override
  public Executor create(Context context) {
    // The constructor takes one thread from the factory for timers. That one is no worker.
    ThreadFactory workers = context.threadFactory();
    ThreadFactory factory = loop -> isBuilt ? workers.newThread(loop) : new Thread(loop);
    var builder = new EnhancedQueueExecutor.Builder()
                      .setMaximumPoolSize(context.max())
                      .setCorePoolSize(context.core())
                      .setKeepAliveTime(Duration.ofMillis(context.keepAliveMillis()))
                      .setMaximumQueueSize(queueSize(context))
                      .setThreadFactory(factory)
                      .setHandoffExecutor(handOff(context))
                      .setTerminationTask(context.terminated())
                      .setRegisterMBean(false);
    Executor pool = builder.build();
    isBuilt = true;
    return pool;
  }

  private static int queueSize(Context context) {
    return switch (context.queueKind()) {
      case "synchronous" -> 0;
      case "priority" -> throw new Unsupported("priority queue");
      default -> {
        if (context.capacity() == 0) {
          throw new Unsupported("way to tell a capacity of 0 from a hand-off");
        }
        yield context.capacity();
      }
    };
  }

  private static Executor handOff(Context context) {
    return switch (context.policy()) {
      case "abort" -> JBossExecutors.rejectingExecutor();
      case "caller_runs" -> JBossExecutors.directExecutor();
      case "discard" -> JBossExecutors.discardingExecutor();
      case "custom" -> context.rejected()::accept;
      default -> throw new Unsupported("policy " + context.policy());
    };
  }
}
