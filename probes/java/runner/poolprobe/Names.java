package poolprobe;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Finds the task inside whatever a pool queues. A FutureTask lets go of its function once it is
 * done or cancelled, so each one is looked into when first seen, and remembered.
 */
final class Names {
  interface Named {
    String name();
  }

  private record Contents(String name, Future<?> wrapped) {}

  private static final Field FUTURE_FUNCTION = open(FutureTask.class, "callable");
  private static final Class<?> ADAPTER = Executors.callable(new Thread()).getClass();
  private static final Field ADAPTED = open(ADAPTER, "task");

  private final Map<Object, Contents> known = new IdentityHashMap<>();

  synchronized String of(Object queued) {
    if (queued == null) {
      return null;
    }
    if (queued instanceof Named named) {
      return named.name();
    }
    if (!known.containsKey(queued)) {
      Object inside = read(FUTURE_FUNCTION, queued);
      if (ADAPTER.isInstance(inside)) {
        inside = read(ADAPTED, inside);
      }
      known.put(
          queued, new Contents(of(inside), inside instanceof Future<?> future ? future : null));
    }
    return known.get(queued).name();
  }

  List<String> ofAll(List<?> queued) {
    List<String> names = new ArrayList<>();
    for (Object each : queued) {
      names.add(of(each));
    }
    return names;
  }

  /** For a future made straight from a task, which may have finished already. */
  synchronized void assign(Future<?> future, String name) {
    known.put(future, new Contents(name, null));
  }

  /** The future that this one runs, or null. */
  synchronized Future<?> wrappedBy(Future<?> future) {
    of(future);
    return known.get(future).wrapped();
  }

  private static Field open(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("this JDK's " + type.getName() + " has no field " + name, e);
    }
  }

  private static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
