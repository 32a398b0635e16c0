package poolprobe;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/**
 * Finds the task inside whatever a pool queues, by following the fields that hold a Runnable, a
 * Callable or a Future. A FutureTask lets go of its function once it is done or cancelled, so each
 * object is looked into when first seen, and remembered.
 */
final class Names {
  interface Named {
    String name();
  }

  /** No task can have this name, since it is longer than a scenario's names may be. */
  static final String UNKNOWN = "?".repeat(300);

  private record Contents(String name, Future<?> wrapped, Named innermost) {}

  private static final Contents NOTHING = new Contents(UNKNOWN, null, null);

  private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
    @Override
    protected List<Field> computeValue(Class<?> type) {
      List<Field> fields = new ArrayList<>();
      // Inherited fields first: a FutureTask's function says more than what a subclass adds.
      if (type.getSuperclass() != null) {
        fields.addAll(get(type.getSuperclass()));
      }
      for (Field field : type.getDeclaredFields()) {
        if (!field.getType().isPrimitive() && !Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()) {
          fields.add(field);
        }
      }
      return fields;
    }
  };

  private final Map<Object, Contents> known = new IdentityHashMap<>();

  synchronized String of(Object queued) {
    if (queued == null) {
      return null;
    }
    if (queued instanceof Named named) {
      return named.name();
    }
    if (!known.containsKey(queued)) {
      known.put(queued, NOTHING); // ends a cycle
      known.put(queued, lookInto(queued));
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
    known.put(future, new Contents(name, null, null));
  }

  /** The future that this one runs, or null. */
  synchronized Future<?> wrappedBy(Future<?> future) {
    of(future);
    return known.get(future).wrapped();
  }

  /** The runner's own object inside, or null. */
  synchronized Named innermost(Object queued) {
    of(queued);
    return queued instanceof Named named ? named : known.get(queued).innermost();
  }

  private Contents lookInto(Object wrapper) {
    for (Field field : REFERENCES.get(wrapper.getClass())) {
      Object inside = read(field, wrapper);
      boolean mayHoldATask =
          inside instanceof Runnable || inside instanceof Callable || inside instanceof Future;
      if (mayHoldATask && !(inside instanceof Thread || inside instanceof Executor)
          && !of(inside).equals(UNKNOWN)) {
        Future<?> wrapped = inside instanceof Future<?> future ? future
            : inside instanceof Named                          ? null
                                                               : known.get(inside).wrapped();
        return new Contents(of(inside), wrapped, innermost(inside));
      }
    }
    return NOTHING;
  }

  private static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
