package poolprobe;

import java.util.HashSet;
import java.util.Set;

/**
 * The keep-alive times that can end a worker. The runner cannot see them armed, so they always
 * stand.
 */
final class KeepAlives {
  private static final long CACHED_MILLIS = 60_000;

  private final Run run;
  private final Set<String> nearPools = new HashSet<>();
  private long shortest = Long.MAX_VALUE;

  KeepAlives(Run run) {
    this.run = run;
    Set<String> reconfigured = new HashSet<>();
    for (Node step : run.scenario.allSteps()) {
      if (step.has("core") || step.has("max") || step.has("allow_core_timeout")
          || step.has("keep_alive_ms")) {
        reconfigured.add(Run.poolKey(step));
        add(Run.poolKey(step), step);
      }
    }
    addPool("", run.scenario.child("pool"), reconfigured);
    Node others = run.scenario.child("pools");
    for (String key : others.keys()) {
      addPool(key, others.child(key), reconfigured);
    }
  }

  /** In milliseconds. */
  long shortest() {
    return shortest;
  }

  boolean anyNearWithWorker() {
    if (!nearPools.isEmpty()) {
      for (Actor actor : run.threads.live()) {
        if (actor.isForeign || nearPools.contains(actor.poolKey)) {
          return true;
        }
      }
    }
    return false;
  }

  private void addPool(String key, Node spec, Set<String> reconfigured) {
    if (spec.text("kind").equals("cached")) {
      add(key, CACHED_MILLIS);
    } else if (spec.has("max")
        && (spec.size("max") > spec.size("core") || spec.flag("allow_core_timeout")
            || reconfigured.contains(key))) {
      add(key, spec);
    }
  }

  private void add(String key, Node settings) {
    if (settings.has("keep_alive_ms")) {
      add(key, settings.number("keep_alive_ms"));
    }
  }

  private void add(String key, long millis) {
    if (millis > 0) {
      shortest = Math.min(shortest, millis);
    }
    if (Clock.isNear(millis)) {
      nearPools.add(key);
    }
  }
}
