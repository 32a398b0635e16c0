package poolprobe;

import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
    return "waits for "
        + Pattern.compile("\\{(\\w+)}")
              .matcher(what)
              .replaceAll(key -> Matcher.quoteReplacement(namesIn(step, key.group(1))));
  }

  private static String namesIn(Node step, String key) {
    return step.json().get(key) instanceof JsonPrimitive name ? name.getAsString()
                                                              : String.join(", ", step.texts(key));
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
