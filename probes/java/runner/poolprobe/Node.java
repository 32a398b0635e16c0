package poolprobe;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One object of a validated scenario: the whole of it, a pool, a hook or a step. */
record Node(JsonObject json) {
  boolean has(String key) {
    return json.has(key);
  }

  /** Null if the key is absent. */
  String text(String key) {
    return has(key) ? json.get(key).getAsString() : null;
  }

  /** False if the key is absent. */
  boolean flag(String key) {
    return has(key) && json.get(key).getAsBoolean();
  }

  long number(String key) {
    return json.get(key).getAsLong();
  }

  int size(String key) {
    return json.get(key).getAsInt();
  }

  /** Empty if the key is absent. */
  Node child(String key) {
    return new Node(has(key) ? json.getAsJsonObject(key) : new JsonObject());
  }

  Set<String> keys() {
    return json.keySet();
  }

  /** Empty if the key is absent. */
  JsonArray array(String key) {
    return has(key) ? json.getAsJsonArray(key) : new JsonArray();
  }

  List<Node> children(String key) {
    return listOf(array(key));
  }

  static List<Node> listOf(JsonElement array) {
    List<Node> nodes = new ArrayList<>();
    for (JsonElement element : array.getAsJsonArray()) {
      nodes.add(new Node(element.getAsJsonObject()));
    }
    return nodes;
  }

  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (JsonElement element : array(key)) {
      texts.add(element.getAsString());
    }
    return texts;
  }

  /** Whether a filter such as `runs` or `calls` lets this turn through. */
  boolean selects(String filter, int turn) {
    return !has(filter) || array(filter).contains(new JsonPrimitive(turn));
  }

  /** Every step of the scenario, at any depth. */
  List<Node> allSteps() {
    List<Node> steps = new ArrayList<>(children("steps"));
    for (String task : child("tasks").keys()) {
      steps.addAll(child("tasks").children(task));
    }
    for (Node hook : children("hooks")) {
      steps.addAll(hook.children("steps"));
    }
    for (int i = 0; i < steps.size(); i++) {
      Node step = steps.get(i);
      steps.addAll(step.children("steps"));
      for (JsonElement branch : step.array("branches")) {
        steps.addAll(listOf(branch));
      }
    }
    return steps;
  }
}
