package poolprobe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a scenario's hooks when a thread reaches their point. */
final class Hooks {
  private record Hook(int place, Node spec, List<Node> steps, AtomicInteger matches) {}

  private static final String ANY_TASK = "";
  private static final Comparator<Hook> IN_ORDER = Comparator.comparingInt(Hook::place);

  private final Run run;

  /** By point, then by task. A pattern may have made one for each of thousands. */
  private final Map<String, Map<String, List<Hook>>> hooks = new HashMap<>();

  Hooks(Run run) {
    this.run = run;
    int place = 0;
    for (Node spec : run.scenario.children("hooks")) {
      hooks.computeIfAbsent(spec.text("on"), point -> new HashMap<>())
          .computeIfAbsent(
              spec.has("task") ? spec.text("task") : ANY_TASK, task -> new ArrayList<>())
          .add(new Hook(place++, spec, spec.children("steps"), new AtomicInteger()));
    }
  }

  private List<Hook> fitting(String point, String task) {
    Map<String, List<Hook>> byTask = hooks.get(point);
    if (byTask == null) {
      return List.of();
    }
    if (Names.UNKNOWN.equals(task) && !byTask.keySet().equals(Set.of(ANY_TASK))) {
      throw run.end(new Unsupported("way to tell which task a queued object holds"));
    }
    var found = new ArrayList<>(byTask.getOrDefault(ANY_TASK, List.of()));
    found.addAll(byTask.getOrDefault(task, List.of()));
    found.sort(IN_ORDER);
    return found;
  }

  /** `subject` is the queued object that the point is about, or null. */
  Interpreter.Ending fire(String point, String poolKey, Runnable subject) {
    String task = run.names.of(subject);
    run.jitter();
    for (Hook hook : fitting(point, task)) {
      Node spec = hook.spec();
      boolean matches = Run.poolKey(spec).equals(poolKey);
      if (matches && spec.selects("calls", hook.matches().incrementAndGet())) {
        Interpreter.Ending ending =
            run.interpreter.perform(hook.steps(), Frame.ofHook(point, subject));
        if (ending != Interpreter.Ending.COMPLETED) {
          return ending;
        }
      }
    }
    return Interpreter.Ending.COMPLETED;
  }
}
