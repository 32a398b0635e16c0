package poolprobe;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What has happened so far, across all pools. */
final class Journal {
  private static final JsonElement BLOCKED = Json.of("blocked");

  private final JsonObject observations = new JsonObject();
  private final List<String> started = new ArrayList<>();
  private final Map<String, Integer> runs = new TreeMap<>();
  private final Map<String, String> ranOn = new TreeMap<>();
  private final Map<String, Object> outcomes = new TreeMap<>();
  private final List<String> stageCalls = new ArrayList<>();
  private final List<JsonObject> uncaught = new ArrayList<>();

  /**
   * Records a step as blocked, and returns its place for {@link #complete}: -1 if not in a list.
   */
  synchronized int begin(String name, boolean listed) {
    if (!listed) {
      observations.add(name, BLOCKED);
      return -1;
    }
    if (!observations.has(name)) {
      observations.add(name, new JsonArray());
    }
    JsonArray list = observations.getAsJsonArray(name);
    list.add(BLOCKED);
    return list.size() - 1;
  }

  synchronized void complete(String name, int place, JsonElement outcome) {
    if (place < 0) {
      observations.add(name, outcome);
    } else {
      observations.getAsJsonArray(name).set(place, outcome);
    }
  }

  /** Returns which run of the task this is, counted from 1. */
  synchronized int taskStarted(String task, String thread) {
    started.add(task);
    ranOn.put(task, thread);
    outcomes.put(task, "running");
    int turn = runs.getOrDefault(task, 0) + 1;
    runs.put(task, turn);
    return turn;
  }

  synchronized void taskEnded(String task, int turn, Object outcome) {
    if (runs.get(task) == turn) {
      outcomes.put(task, outcome);
    }
  }

  synchronized void stageCalled(String text) {
    stageCalls.add(text);
  }

  synchronized void uncaught(String thread, JsonObject exception) {
    uncaught.add(Json.object("thread", thread, "exception", exception));
  }

  synchronized JsonObject observations() {
    return observations.deepCopy();
  }

  /** Null if the field is not one of the journal's. */
  synchronized JsonElement field(String name) {
    return switch (name) {
      case "started" -> Json.of(started);
      case "runs" -> Json.of(runs);
      case "ran_on" -> Json.of(ranOn);
      case "outcomes" -> Json.of(outcomes);
      case "stage_calls" -> Json.of(stageCalls);
      case "uncaught" -> Json.of(uncaught);
      default -> null;
    };
  }
}
