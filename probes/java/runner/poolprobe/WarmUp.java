package poolprobe;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.List;

/**
 * Loads and links the runner and the executors, which would otherwise make a timed scenario late.
 * It uses the JDK's own pools, so it needs nothing of the subject.
 */
final class WarmUp {
  private static boolean done;

  private WarmUp() {}

  static void before(Node scenario) throws InterruptedException {
    if (!done && isTimed(scenario)) {
      done = true;
      var warmUp = new Node(JsonParser.parseString(SCENARIO).getAsJsonObject());
      JsonObject answer = new Supervisor(new Run(warmUp, JdkAdapter::new)).supervise();
      if (answer.has("error")) {
        throw new AssertionError("the warm-up failed: " + answer);
      }
    }
  }

  private static boolean isTimed(Node scenario) {
    List<Node> parts = scenario.allSteps();
    parts.add(scenario.child("pool"));
    for (String key : scenario.child("pools").keys()) {
      parts.add(scenario.child("pools").child(key));
    }
    for (Node part : parts) {
      for (String key : Traits.DURATIONS) {
        if (part.has(key) && Clock.isNear(part.number(key))) {
          return true;
        }
      }
    }
    return false;
  }

  // clang-format off
  private static final String SCENARIO = """
      {"options": {"trace": true, "jitter": 1},
       "pool": {"kind": "thread_pool", "core": 1, "max": 2, "keep_alive_ms": 60000, "name": "w",
                "queue": "array", "capacity": 4, "policy": "custom"},
       "pools": {"s": {"kind": "scheduled", "core": 1, "policy": "abort", "name": "s"},
                 "c": {"kind": "cached", "name": "c"},
                 "f": {"kind": "fixed", "core": 1, "name": "f"}},
       "semaphores": {"p": 1},
       "tasks": {"A": [{"do": "await", "gate": "g", "interruptible": true, "as": "a"}],
                 "T": [{"do": "throw", "type": "illegal_state", "message": "m"}]},
       "hooks": [{"on": "before_execute", "calls": [1], "steps": [{"do": "is_interrupted"}]}],
       "steps": [
        {"do": "execute", "task": "T"}, {"do": "submit", "task": "A"},
        {"do": "execute", "task": "B", "pool": "c"}, {"do": "execute", "task": "B", "pool": "f"},
        {"do": "spawn", "thread": "t", "steps": [{"do": "get", "task": "A", "as": "b"}]},
        {"do": "sleep", "ms": 1},
        {"do": "acquire", "semaphore": "p", "timeout_ms": 0},
        {"do": "enqueue", "task": "B", "timeout_ms": 0}, {"do": "poll", "timeout_ms": 0},
        {"do": "invoke_all", "tasks": ["B"], "timeout_ms": 60000, "pool": "f"},
        {"do": "invoke_any", "tasks": ["B"], "timeout_ms": 60000, "pool": "f"},
        {"do": "completion_poll", "timeout_ms": 0}, {"do": "set", "core": 1},
        {"do": "schedule_at_fixed_rate", "task": "B", "delay_ms": 0, "period_ms": 60000,
         "pool": "s"},
        {"do": "observe", "of": ["queue", "futures", "threads", "pool_size"], "as": "c"},
        {"do": "stage", "stage": "s", "op": "supply_async", "task": "B", "delay_ms": 0, "pool": "f"},
        {"do": "stage", "stage": "h", "op": "handle", "of": ["s"], "task": "B"},
        {"do": "or_timeout", "stage": "h", "timeout_ms": 60000}, {"do": "join", "stage": "h"},
        {"do": "cancel", "task": "A", "interrupt": true},
        {"do": "stop_gracefully", "timeout_ms": 0, "pool": "s", "as": "d"},
        {"do": "get", "task": "B", "timeout_ms": 0, "as": "e"},
        {"do": "shutdown_now"}, {"do": "execute", "task": "B"},
        {"do": "await_termination", "timeout_ms": 60000}]}
      """;
  // clang-format on
}
