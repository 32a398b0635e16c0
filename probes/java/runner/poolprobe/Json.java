package poolprobe;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Collection;
import java.util.Map;

/** Turns what steps return into JSON. */
final class Json {
  private Json() {}

  /** Always a copy, so that later changes to a collection do not reach what was recorded. */
  static JsonElement of(Object value) {
    if (value == null) {
      return JsonNull.INSTANCE;
    }
    if (value instanceof JsonElement element) {
      return element;
    }
    if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    if (value instanceof Number number) {
      return new JsonPrimitive(number);
    }
    if (value instanceof Collection<?> items) {
      var array = new JsonArray();
      for (Object item : items) {
        array.add(of(item));
      }
      return array;
    }
    if (value instanceof Map<?, ?> entries) {
      var object = new JsonObject();
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        object.add((String) entry.getKey(), of(entry.getValue()));
      }
      return object;
    }
    return new JsonPrimitive((String) value);
  }

  static JsonObject object(Object... keysAndValues) {
    var object = new JsonObject();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.add((String) keysAndValues[i], of(keysAndValues[i + 1]));
    }
    return object;
  }
}
