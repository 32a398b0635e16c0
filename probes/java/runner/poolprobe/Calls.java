package poolprobe;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Every call that a step makes on a pool. A pool need not implement it: the names suffice. */
interface Calls extends ScheduledExecutorService {
  int getPoolSize();
  int getActiveCount();
  int getLargestPoolSize();
  long getTaskCount();
  long getCompletedTaskCount();
  int getCorePoolSize();
  int getMaximumPoolSize();
  long getKeepAliveTime(TimeUnit unit);
  boolean allowsCoreThreadTimeOut();
  boolean isTerminating();
  BlockingQueue<Runnable> getQueue();

  void setCorePoolSize(int size);
  void setMaximumPoolSize(int size);
  void setKeepAliveTime(long time, TimeUnit unit);
  void allowCoreThreadTimeOut(boolean allow);
  void setRejectedExecutionHandler(RejectedExecutionHandler handler);
  void setThreadFactory(ThreadFactory factory);
  void setRemoveOnCancelPolicy(boolean on);
  void setExecuteExistingDelayedTasksAfterShutdownPolicy(boolean on);
  void setContinueExistingPeriodicTasksAfterShutdownPolicy(boolean on);

  boolean prestartCoreThread();
  int prestartAllCoreThreads();
  boolean remove(Runnable task);
  void purge();

  // Not the JDK's: for a pool that hides its queue, and for one with handlers of its own type.
  int getQueueSize();
  void setPolicy(String policy);

  /** Each call goes to the first of the targets that has it, or throws Unsupported. */
  static Calls on(List<Object> targets) {
    record Bound(Object target, Method method) {}
    Map<Method, Optional<Bound>> found = new ConcurrentHashMap<>();
    return (Calls) Proxy.newProxyInstance(
        Calls.class.getClassLoader(), new Class<?>[] {Calls.class}, (proxy, call, arguments) -> {
          Optional<Bound> bound = found.computeIfAbsent(call,
              wanted
              -> targets.stream()
                  .flatMap(
                      target -> match(target, wanted).map(own -> new Bound(target, own)).stream())
                  .findFirst());
          Bound callee = bound.orElseThrow(() -> new Unsupported(call.getName()));
          try {
            return converted(callee.method().invoke(callee.target(), arguments), call);
          } catch (InvocationTargetException e) {
            throw e.getCause(); // the proxy may wrap it, which Interpreter undoes
          }
        });
  }

  private static Optional<Method> match(Object target, Method wanted) {
    if (wanted.getDeclaringClass().isInstance(target)) {
      return Optional.of(wanted);
    }
    try {
      Method own = target.getClass().getMethod(wanted.getName(), wanted.getParameterTypes());
      return own.trySetAccessible() ? Optional.of(own) : Optional.empty();
    } catch (NoSuchMethodException e) {
      return Optional.empty();
    }
  }

  /** A count may be an int where the JDK's is a long, or the other way round. */
  private static Object converted(Object result, Method call) {
    if (result instanceof Number number && call.getReturnType() == int.class) {
      return number.intValue();
    }
    if (result instanceof Number number && call.getReturnType() == long.class) {
      return number.longValue();
    }
    return result;
  }
}
