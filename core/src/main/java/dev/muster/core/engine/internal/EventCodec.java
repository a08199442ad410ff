package dev.muster.core.engine.internal;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.AbstractTypeResolver;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.turn.domain.Prompt;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stores the records of a sealed event type as JSON. A record's name and its components' names are
 * the stored format: a checked-in sample of each guards them, and a change needs a new version.
 */
public final class EventCodec<E> {
  public static final int VERSION = 1;

  private final Map<String, Class<? extends E>> types = new HashMap<>();
  private final ObjectMapper mapper;

  public EventCodec(Class<E> sealedType) {
    for (Class<?> type : sealedType.getPermittedSubclasses()) {
      types.put(type.getSimpleName(), type.asSubclass(sealedType));
    }
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
            // The default pool is a thread-local, which would outlive us on a host's threads.
            .recyclerPool(JsonRecyclerPools.newBoundedPool(4))
            .build();
    mapper =
        JsonMapper.builder(factory)
            .typeFactory(TypeFactory.createDefaultInstance())
            .addModules(new Jdk8Module(), new JavaTimeModule(), new ValueTypes())
            .addModule(
                new SimpleModule("ropes").addSerializer(Rope.class, ToStringSerializer.instance))
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .addMixIn(Prompt.Part.class, Tagged.class)
            .registerSubtypes(Prompt.Part.class.getPermittedSubclasses())
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .disable(
                SerializationFeature.FAIL_ON_EMPTY_BEANS,
                SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(
                DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }

  public Journal.Event encode(E event, Instant at) {
    return new Journal.Event(event.getClass().getSimpleName(), VERSION, at, write(event));
  }

  /** Any value of a machine's as JSON. */
  public String write(Object value) {
    try {
      return escapeUnstorable(mapper.writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("cannot store a " + value.getClass().getSimpleName(), e);
    }
  }

  /** What {@link #write} wrote; empty if it no longer reads as that type. */
  public <T> Optional<T> read(String json, Class<T> type) {
    try {
      return Optional.ofNullable(mapper.readValue(json, type));
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  /** Throws a {@link JournalException} that names the entry if it is newer, foreign or damaged. */
  public E decode(String stream, Journal.Entry entry) {
    Journal.Event event = entry.event();
    String where =
        "entry "
            + entry.position()
            + " of "
            + stream
            + " ("
            + Excerpts.line(event.type(), 60)
            + ")";
    Class<? extends E> type = types.get(event.type());
    if (event.version() > VERSION) {
      throw new JournalException(
          JournalException.Kind.NEWER,
          where
              + " has format version "
              + event.version()
              + ", and this Muster reads up to "
              + VERSION
              + "; upgrade Muster");
    }
    if (type == null) {
      throw new JournalException(
          JournalException.Kind.FOREIGN,
          where + " is not an event that this version of Muster knows");
    }
    try {
      E decoded = mapper.readValue(event.json(), type);
      if (decoded == null) {
        throw new JournalException(
            JournalException.Kind.DAMAGED, where + " is damaged: it is null");
      }
      return decoded;
    } catch (JsonProcessingException e) {
      throw new JournalException(
          JournalException.Kind.DAMAGED,
          where + " is damaged: " + Excerpts.line(e.getOriginalMessage(), 200),
          e);
    }
  }

  /** A batch of streamed text can end in half a surrogate pair, which UTF-8 cannot hold. */
  private static String escapeUnstorable(String json) {
    if (json.chars().noneMatch(c -> Character.isSurrogate((char) c))) {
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

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  private interface Tagged {}

  /** Reads a sealed interface with one implementation as that implementation. */
  private static final class ValueTypes extends SimpleModule {
    @Override
    public void setupModule(SetupContext context) {
      context.addAbstractTypeResolver(
          new AbstractTypeResolver() {
            @Override
            public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
              Class<?>[] permitted = type.getRawClass().getPermittedSubclasses();
              return type.isInterface() && permitted != null && permitted.length == 1
                  ? config.constructType(permitted[0])
                  : null;
            }
          });
    }
  }
}
