package dev.muster.orchestration.preset.internal.domain;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, read with no regard to its keys' case, hyphens or underscores. A null is the same
 * as no field. A value of the wrong kind is an {@link IllegalArgumentException} that names it.
 */
public final class Fields {
  private final Map<?, ?> object;

  private Fields(Map<?, ?> object) {
    this.object = object;
  }

  public static Fields none() {
    return new Fields(Map.of());
  }

  /** The value must be a map; {@code what} names it if it is not. */
  public static Fields of(String what, @Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return new Fields(map);
    }
    throw new IllegalArgumentException(what + " must be an object, in { }");
  }

  public List<String> keys() {
    return object.keySet().stream().map(String::valueOf).toList();
  }

  /** The key as the object spells it. */
  private Optional<String> spelling(String key) {
    String letters = TeamNames.letters(key);
    return object.containsKey(key)
        ? Optional.of(key)
        : keys().stream()
            .filter(own -> !letters.isEmpty() && TeamNames.letters(own).equals(letters))
            .findFirst();
  }

  private Optional<Object> get(String key) {
    return spelling(key).map(object::get);
  }

  public Optional<String> text(String key) {
    return get(key).map(value -> as(String.class, key, value, "text, in quotes"));
  }

  public Optional<Fields> object(String key) {
    return get(key).map(value -> of("'" + key + "'", value));
  }

  public Optional<List<?>> list(String key) {
    return get(key).map(value -> (List<?>) as(List.class, key, value, "a list, in [ ]"));
  }

  Optional<Boolean> flag(String key) {
    return get(key).map(value -> as(Boolean.class, key, value, "true or false"));
  }

  Optional<BigDecimal> number(String key) {
    return get(key).map(value -> as(BigDecimal.class, key, value, "a number, with no quotes"));
  }

  Optional<Integer> whole(String key) {
    try {
      return number(key).map(BigDecimal::intValueExact);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("'" + key + "' must be a whole number", e);
    }
  }

  /** The keys that are none of these. */
  List<String> others(List<String> known) {
    List<String> letters = known.stream().map(TeamNames::letters).toList();
    return keys().stream().filter(key -> !letters.contains(TeamNames.letters(key))).toList();
  }

  /** The object with this field set, and all else as it was. */
  public Map<Object, Object> with(String key, Object value) {
    Map<Object, Object> changed = new LinkedHashMap<>(object);
    changed.put(spelling(key).orElse(key), value);
    return changed;
  }

  /** Refuses a file that has no version, or one that this release does not know. */
  public void requireVersion(int newest) {
    int version =
        whole("version")
            .filter(number -> number > 0)
            .orElseThrow(() -> new IllegalArgumentException("it has no 'version' of 1 or more"));
    if (version > newest) {
      throw new IllegalArgumentException(
          "it is of version " + version + ", and this Muster reads up to " + newest + "; upgrade");
    }
  }

  private static <T> T as(Class<T> kind, String key, Object value, String wanted) {
    if (!kind.isInstance(value)) {
      throw new IllegalArgumentException("'" + key + "' must be " + wanted);
    }
    return kind.cast(value);
  }
}
