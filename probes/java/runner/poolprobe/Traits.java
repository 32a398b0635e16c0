package poolprobe;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the language's table says of steps and fields, from traits.json. */
final class Traits {
  private static final Node TABLE = load(Path.of(System.getProperty("poolprobe.traits")));

  /** The keys, of steps and pools, whose values are lengths of time. */
  static final List<String> DURATIONS = TABLE.texts("durations");

  private Traits() {}

  /** Of a thread that is blocked in the step: "waits for gate go", or just "waits in shutdown". */
  static String waitIn(Node step) {
    String what = TABLE.child("waits_for").text(step.text("do"));
    if (what == null) {
      return "waits in " + step.text("do");
    }
    for (String key : step.keys()) {
      if (what.contains("{" + key + "}")) {
        JsonElement value = step.json().get(key);
        String names = value.isJsonArray() ? String.join(", ", step.texts(key)) : step.text(key);
        return "waits for " + what.replace("{" + key + "}", names);
      }
    }
    return "waits for " + what;
  }

  /** The hook point without which the runner cannot know the field, or null. */
  static String hookNeededFor(String field) {
    return TABLE.child("needs_hook").text(field);
  }

  private static Node load(Path file) {
    try {
      return new Node(JsonParser.parseString(Files.readString(file)).getAsJsonObject());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
