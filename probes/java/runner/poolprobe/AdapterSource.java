package poolprobe;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The source of an adapter for a subclass of one of the JDK's pools. Only a further subclass can
 * reach the hooks. It stands in the subject's
 * package, so the subject need not be public.
 */
final class AdapterSource {
  static final String NAME = "PoolprobeSubject";

  // clang-format off
  private static final String ADAPTER = """
      public class %s implements poolprobe.Adapter {
        public java.util.concurrent.Executor create(poolprobe.Context c) throws Exception {
          %s
          %s
          return new %s(%s) %s;
        }
      }
      """;
      // clang-format on

      private final Class<?> subject;
  private final String packageName;
  private final StringBuilder hooks = new StringBuilder();
  private final StringBuilder overrides = new StringBuilder();

  AdapterSource(Class<?> subject) {
    this.subject = subject;
    packageName = subject.getName().startsWith("java.") ? "" : subject.getPackageName();
  }

  String className() {
    return packageName.isEmpty() ? NAME : packageName + "." + NAME;
  }

  String text() throws Prepare.Refusal {
    return (packageName.isEmpty() ? "" : "package " + packageName + ";\n") + definition();
  }

  private String definition() throws Prepare.Refusal {
    if (Modifier.isAbstract(subject.getModifiers())) {
      throw new Prepare.Refusal(subject.getName() + " is abstract");
    }
    if (ScheduledThreadPoolExecutor.class.isAssignableFrom(subject)) {
      requireConstructor(int.class, ThreadFactory.class, RejectedExecutionHandler.class);
      return adapter("if (!c.kind().equals(\"scheduled\")) throw new poolprobe.Unsupported(\"kind "
              + "but scheduled\");",
          "c.core(), c.threadFactory(), c.handler()");
    }
    if (ThreadPoolExecutor.class.isAssignableFrom(subject)) {
      requireConstructor(int.class, int.class, long.class, TimeUnit.class, BlockingQueue.class,
          ThreadFactory.class, RejectedExecutionHandler.class);
      return adapter("",
          "c.core(), c.max(), c.keepAliveMillis(), java.util.concurrent.TimeUnit.MILLISECONDS, "
              + "c.queue(), c.threadFactory(), c.handler()");
    }
    throw new Prepare.Refusal(subject.getName()
        + " neither extends the JDK's ThreadPoolExecutor nor implements poolprobe.Adapter; write "
        + "an adapter for it (see docs/java-pools.md)");
  }

  private void requireConstructor(Class<?>... parameters) throws Prepare.Refusal {
    for (Constructor<?> constructor : subject.getDeclaredConstructors()) {
      if (Arrays.equals(constructor.getParameterTypes(), parameters)
          && !Modifier.isPrivate(constructor.getModifiers())) {
        return;
      }
    }
    String wanted = String.join(", ", Arrays.stream(parameters).map(Class::getSimpleName).toList());
    throw new Prepare.Refusal(subject.getName() + " has no constructor (" + wanted
        + "); add one, or write an adapter (see docs/java-pools.md)");
  }

  private String adapter(String guard, String arguments) {
    override("submitted", "execute", "Runnable r", "submitted.accept(r); super.execute(r);");
    override("beforeExecute", "beforeExecute", "Thread t, Runnable r",
        "super.beforeExecute(t, r); beforeExecute.accept(r);");
    override("afterExecute", "afterExecute", "Runnable r, Throwable t",
        "super.afterExecute(r, t); afterExecute.accept(r, t);");
    override("terminated", "terminated", "", "super.terminated(); terminated.run();");
    return ADAPTER.formatted(NAME, guard, hooks, subject.getCanonicalName(), arguments,
        overrides.isEmpty() ? "" : "{" + overrides + "}");
  }

  /** A hook whose method is final stays unconnected. */
  private void override(String hook, String method, String parameters, String body) {
    int count = parameters.isEmpty() ? 0 : parameters.split(",").length;
    for (Class<?> type = subject; type != null; type = type.getSuperclass()) {
      for (Method own : type.getDeclaredMethods()) {
        if (own.getName().equals(method) && own.getParameterCount() == count
            && Modifier.isFinal(own.getModifiers() | subject.getModifiers())) {
          return;
        }
      }
    }
    hooks.append("var %s = c.%<s();\n".formatted(hook));
    overrides.append("public void %s(%s) { %s }\n".formatted(method, parameters, body));
  }
}
