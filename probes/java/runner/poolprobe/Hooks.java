package poolprobe;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a scenario's hooks when a thread reaches their point. */
final class Hooks {
  private record Hook(Node spec, List<Node> steps, AtomicInteger matches) {}

  private final Run run;
  private final Map<String, List<Hook>> byPoint = new HashMap<>();

  Hooks(Run run) {
    this.run = run;
    for (Node spec : run.scenario.children("hooks")) {
      byPoint.computeIfAbsent(spec.text("on"), point -> new ArrayList<>())
          .add(new Hook(spec, spec.children("steps"), new AtomicInteger()));
    }
  }

  /** `subject` is the queued object that the point is about, or null. */
  Interpreter.Ending fire(String point, String poolKey, Runnable subject) {
    String task = run.names.of(subject);
    run.jitter();
    for (Hook hook : byPoint.getOrDefault(point, List.of())) {
      Node spec = hook.spec();
      if (spec.has("task") && Names.UNKNOWN.equals(task)) {
        throw run.end(new Unsupported("way to tell which task a queued object holds"));
      }
      boolean matches = Run.poolKey(spec).equals(poolKey)
          && (!spec.has("task") || spec.text("task").equals(task));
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
