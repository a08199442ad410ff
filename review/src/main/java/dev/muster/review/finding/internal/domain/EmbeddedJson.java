package dev.muster.review.finding.internal.domain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A JSON value in the middle of a text, with its place there.
 *
 * @param scalar its text, if it is neither an array nor an object; null is empty text
 */
record EmbeddedJson(
    Kind kind,
    String scalar,
    List<EmbeddedJson> items,
    Map<String, EmbeddedJson> members,
    int start,
    int end) {
  private static final int DEEPEST = 32;

  enum Kind {
    SCALAR,
    ARRAY,
    OBJECT,
    /** It ends where it went wrong. */
    MALFORMED
  }

  /** Forgives what models do to JSON, but for comments and repeated keys, which would be lost. */
  static JsonFactory parsers() {
    return JsonFactory.builder()
        .enable(
            JsonReadFeature.ALLOW_TRAILING_COMMA,
            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
            JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
            JsonReadFeature.ALLOW_SINGLE_QUOTES,
            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        // The default pool is a thread-local, which would outlive us on a host's threads.
        .recyclerPool(JsonRecyclerPools.newBoundedPool(1))
        .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
        .build();
  }

  static EmbeddedJson read(JsonFactory parsers, char[] text, int from) {
    try (JsonParser in = parsers.createParser(text, from, text.length - from)) {
      try {
        in.nextToken();
        return value(in, from);
      } catch (IOException e) {
        return malformed(from, Math.min(text.length, position(in, from)));
      }
    } catch (IOException e) {
      return malformed(from, from);
    }
  }

  /** The member that {@link FindingFields#key} takes for this field. */
  Optional<EmbeddedJson> field(String key) {
    return members.entrySet().stream()
        .filter(member -> FindingFields.key(member.getKey()).equals(key))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** A field's text; empty if there is none. */
  String text(String key) {
    return field(key).map(value -> String.join(" ", value.scalars().toList())).orElse("");
  }

  Stream<EmbeddedJson> children() {
    return Stream.concat(items.stream(), members.values().stream());
  }

  Stream<String> scalars() {
    return kind == Kind.SCALAR ? Stream.of(scalar) : children().flatMap(EmbeddedJson::scalars);
  }

  private static EmbeddedJson value(JsonParser in, int from) throws IOException {
    int start = from + (int) in.currentTokenLocation().getCharOffset();
    List<EmbeddedJson> items = new ArrayList<>();
    Map<String, EmbeddedJson> members = new LinkedHashMap<>();
    String scalar = "";
    Kind kind = Kind.SCALAR;
    if (in.currentToken() == JsonToken.START_ARRAY) {
      kind = Kind.ARRAY;
      while (in.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(in, from));
      }
    } else if (in.currentToken() == JsonToken.START_OBJECT) {
      kind = Kind.OBJECT;
      while (in.nextToken() != JsonToken.END_OBJECT) {
        String key = in.currentName();
        in.nextToken();
        members.put(key, value(in, from));
      }
    } else if (in.currentToken() != JsonToken.VALUE_NULL) {
      scalar = in.getText();
    }
    return new EmbeddedJson(kind, scalar, items, members, start, position(in, from));
  }

  private static int position(JsonParser in, int from) {
    return from + (int) in.currentLocation().getCharOffset();
  }

  private static EmbeddedJson malformed(int start, int end) {
    return new EmbeddedJson(Kind.MALFORMED, "", List.of(), Map.of(), start, end);
  }
}
