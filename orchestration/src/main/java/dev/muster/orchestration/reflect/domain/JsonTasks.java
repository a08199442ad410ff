package dev.muster.orchestration.reflect.domain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds JSON arrays of {@code {"worker", "task"}} in prose. A pure machine may use no JSON library,
 * and only this one shape is wanted, so it has a reader of its own. That forgives what models get
 * wrong: raw line breaks in strings, and trailing commas.
 */
final class JsonTasks {
  private static final Pattern ARRAY = Pattern.compile("\\[\\s*+\\{");
  private static final Pattern LITERAL = Pattern.compile("true|false|null|-?\\d[\\d.eE+-]*+");
  private static final Pattern HEX = Pattern.compile("\\p{XDigit}{4}");
  private static final int MOST_ATTEMPTS = 50;
  private static final int DEEPEST = 20;

  private final String text;
  private int at;

  private JsonTasks(String text, int at) {
    this.text = text;
    this.at = at;
  }

  static void read(String prose, PlanDraft draft) {
    Matcher array = ARRAY.matcher(prose);
    int from = 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && array.find(from); attempt++) {
      JsonTasks reader = new JsonTasks(prose, array.start());
      if (reader.value(0) instanceof List<?> items) {
        assign(items, draft);
        from = reader.at;
      } else {
        if (prose
            .substring(array.start(), Math.min(reader.at, prose.length()))
            .contains("\"worker\"")) {
          draft.problem("a JSON array of tasks is malformed");
        }
        from = array.end();
      }
    }
  }

  private static void assign(List<?> items, PlanDraft draft) {
    if (items.stream()
        .noneMatch(
            item ->
                item instanceof Map<?, ?> fields
                    && fields.containsKey("worker")
                    && fields.containsKey("task"))) {
      return;
    }
    for (Object item : items) {
      if (item instanceof Map<?, ?> fields
          && fields.get("worker") instanceof String worker
          && fields.get("task") instanceof String task) {
        draft.assign(worker, task);
      } else {
        draft.problem("an item of the JSON array lacks \"worker\" or \"task\" as text");
      }
    }
  }

  /** A string, list or map; a placeholder for any other value; null if it is malformed. */
  private @Nullable Object value(int depth) {
    if (depth > DEEPEST) {
      return null;
    }
    if (take('"')) {
      return string();
    }
    if (take('[')) {
      List<Object> items = new ArrayList<>();
      return items(']', () -> Optional.ofNullable(value(depth + 1)).map(items::add).isPresent())
          ? items
          : null;
    }
    if (take('{')) {
      Map<String, Object> fields = new HashMap<>();
      return items('}', () -> field(fields, depth)) ? fields : null;
    }
    Matcher literal = LITERAL.matcher(text).region(at, text.length());
    if (!literal.lookingAt()) {
      return null;
    }
    at = literal.end();
    return Optional.empty();
  }

  private boolean field(Map<String, Object> fields, int depth) {
    String name = take('"') ? string() : null;
    Object value = name != null && take(':') ? value(depth + 1) : null;
    if (name == null || value == null) {
      return false;
    }
    fields.put(name.toLowerCase(Locale.ROOT), value);
    return true;
  }

  private boolean items(char close, BooleanSupplier item) {
    while (!take(close)) {
      if (!item.getAsBoolean()) {
        return false;
      }
      if (!take(',')) {
        return take(close);
      }
    }
    return true;
  }

  private @Nullable String string() {
    StringBuilder string = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == '"') {
        return string.toString();
      }
      string.append(c == '\\' && at < text.length() ? escaped() : String.valueOf(c));
    }
    return null;
  }

  private String escaped() {
    char c = text.charAt(at++);
    if (c == 'u' && HEX.matcher(text).region(at, text.length()).lookingAt()) {
      at += 4;
      return String.valueOf((char) Integer.parseInt(text.substring(at - 4, at), 16));
    }
    int known = "\"\\/bfnrt".indexOf(c);
    return known < 0 ? "\\" + c : String.valueOf("\"\\/\b\f\n\r\t".charAt(known));
  }

  private boolean take(char expected) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }
}
