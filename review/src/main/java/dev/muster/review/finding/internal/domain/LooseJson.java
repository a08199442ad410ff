package dev.muster.review.finding.internal.domain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one JSON value out of the middle of a text, and forgives what models do to it: a comma too
 * many, a raw line break, an unknown escape. It stands in for Jackson, which a machine may not use.
 * A scalar is read as its text, and null as empty text.
 */
final class LooseJson {
  private static final int DEEPEST = 32;
  private static final Pattern SCALAR =
      Pattern.compile("-?\\d[\\d.eE+-]*+|true|false|null|NaN|-?Infinity");
  private static final Pattern HEX = Pattern.compile("\\p{XDigit}{4}");

  /** An object, by {@link Fields#key}, and where it stands in the text. */
  record Members(Map<String, Object> values, int start, int end) {
    Map<String, String> texts() {
      Map<String, String> texts = new HashMap<>();
      values.forEach((key, value) -> texts.put(key, text(key, value)));
      return texts;
    }

    private static String text(String key, Object value) {
      if (value instanceof List<?> items) {
        return String.join(
            key.equals("line") ? "-" : " ", items.stream().map(item -> text(key, item)).toList());
      }
      return value instanceof Members object
          ? text(key, List.copyOf(object.values.values()))
          : value.toString();
    }
  }

  private final String text;
  private int at;

  LooseJson(String text, int from) {
    this.text = text;
    this.at = from;
  }

  /** A string, a list or {@link Members}; empty if it is malformed. */
  Optional<Object> read() {
    return Optional.ofNullable(value(0));
  }

  int position() {
    return at;
  }

  private @Nullable Object value(int depth) {
    if (depth > DEEPEST) {
      return null;
    }
    if (eat('[')) {
      return array(depth);
    }
    if (eat('{')) {
      return object(depth);
    }
    if (eat('"')) {
      return string();
    }
    Matcher scalar = SCALAR.matcher(text).region(at, text.length());
    if (!scalar.lookingAt()) {
      return null;
    }
    at = scalar.end();
    return scalar.group().equals("null") ? "" : scalar.group();
  }

  private @Nullable List<Object> array(int depth) {
    List<Object> items = new ArrayList<>();
    while (!eat(']')) {
      Object item = value(depth + 1);
      if (item == null || !(eat(',') || isNext(']'))) {
        return null;
      }
      items.add(item);
    }
    return items;
  }

  private @Nullable Members object(int depth) {
    int start = at - 1;
    Map<String, Object> values = new LinkedHashMap<>();
    while (!eat('}')) {
      String key = eat('"') ? string() : null;
      Object value = key != null && eat(':') ? value(depth + 1) : null;
      if (key == null || value == null || !(eat(',') || isNext('}'))) {
        return null;
      }
      values.put(Fields.key(key), value);
    }
    return new Members(values, start, at);
  }

  private @Nullable String string() {
    StringBuilder string = new StringBuilder();
    while (at < text.length()) {
      char next = text.charAt(at++);
      if (next == '"') {
        return string.toString();
      }
      int named = next == '\\' && at < text.length() ? "\"\\/bfnrtu".indexOf(text.charAt(at)) : -1;
      if (named >= 0 && text.charAt(at) != 'u') {
        string.append("\"\\/\b\f\n\r\t".charAt(named));
        at++;
      } else if (named >= 0 && HEX.matcher(text).region(at + 1, text.length()).lookingAt()) {
        string.append((char) Integer.parseInt(text, at + 1, at + 5, 16));
        at += 5;
      } else {
        string.append(next);
      }
    }
    return null;
  }

  private boolean eat(char expected) {
    boolean found = isNext(expected);
    at += found ? 1 : 0;
    return found;
  }

  private boolean isNext(char expected) {
    while (at < text.length()
        && (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at)))) {
      at++;
    }
    return at < text.length() && text.charAt(at) == expected;
  }
}
