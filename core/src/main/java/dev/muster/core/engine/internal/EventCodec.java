package dev.muster.core.engine.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Stores the records of a sealed event type as JSON. A record's name and its components' names are
 * the stored format: a checked-in sample of each guards them, and any change but an {@code @Added}
 * component needs a new version.
 */
public final class EventCodec<E> {
  public static final int VERSION = 1;

  private final Map<String, Class<? extends E>> types = new HashMap<>();

  public EventCodec(Class<E> sealedType) {
    for (Class<?> type : sealedType.getPermittedSubclasses()) {
      types.put(type.getSimpleName(), type.asSubclass(sealedType));
    }
  }

  public Journal.Event encode(E event, Instant at) {
    return new Journal.Event(event.getClass().getSimpleName(), VERSION, at, write(event));
  }

  /** Any value of a machine's as JSON. */
  public String write(Object value) {
    return escapeUnstorable(Json.write(value));
  }

  /** What {@link #write} wrote; empty if it no longer reads as that type. */
  public <T> Optional<T> read(String json, Class<T> type) {
    try {
      return Optional.of(parse(json, type));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** Throws a {@link JournalException} that names the entry if it is newer, foreign or damaged. */
  public E decode(String stream, Journal.Entry entry) {
    Journal.Event event = entry.event();
    Class<? extends E> type = types.get(event.type());
    if (event.version() > VERSION) {
      throw new JournalException(
          JournalException.Kind.NEWER,
          where(stream, entry)
              + " has format version "
              + event.version()
              + ", and this Muster reads up to "
              + VERSION
              + "; upgrade Muster");
    }
    if (type == null) {
      throw new JournalException(
          JournalException.Kind.FOREIGN,
          where(stream, entry) + " is not an event that this version of Muster knows");
    }
    try {
      return parse(event.json(), type);
    } catch (JsonProcessingException e) {
      throw new JournalException(
          JournalException.Kind.DAMAGED,
          where(stream, entry) + " is damaged: " + Excerpts.line(e.getOriginalMessage(), 200),
          e);
    }
  }

  private static String where(String stream, Journal.Entry entry) {
    String type = Excerpts.line(entry.event().type(), 60);
    return "entry " + entry.position() + " of " + stream + " (" + type + ")";
  }

  private static <T> T parse(String json, Class<T> type) throws JsonProcessingException {
    T value = Json.READER.forType(type).readValue(json);
    if (value == null) {
      throw new JsonMappingException(null, "it is null");
    }
    return value;
  }

  /** A batch of streamed text can end in half a surrogate pair, which UTF-8 cannot hold. */
  private static String escapeUnstorable(String json) {
    int plain = 0;
    while (plain < json.length() && !Character.isSurrogate(json.charAt(plain))) {
      plain++;
    }
    if (plain == json.length()) {
      return json;
    }
    StringBuilder escaped = new StringBuilder(json.length() + 16);
    json.codePoints()
        .forEach(
            point -> {
              if (Character.getType(point) == Character.SURROGATE) {
                escaped.append("\\u").append(Integer.toHexString(point));
              } else {
                escaped.appendCodePoint(point);
              }
            });
    return escaped.toString();
  }
}
