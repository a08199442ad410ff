package dev.muster.core.engine.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.muster.core.machine.internal.Added;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Our records to and from JSON. Thread-safe.
 *
 * <p>An object mapper would do the same, but is slow to learn these types, and with no static state
 * every engine would pay that again. A record is an object of its components; an empty optional is
 * null; a sealed interface is its one implementation, or else carries a {@code type}. Reading is
 * strict: a missing, unknown or mistyped field is an error, but for a missing one that is {@link
 * Added}.
 */
final class RecordJson {
  private static final String TAG = "type";
  private static final int LARGEST_SCALE = 900;

  private final Map<Class<?>, Shape> shapes = new ConcurrentHashMap<>();

  private record Shape(List<Field> fields, Constructor<?> constructor) {}

  /** A value does not fit its type. */
  private static final class Mismatch extends Exception {
    Mismatch(@Nullable String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String
        || value instanceof Rope
        || value instanceof Duration
        || value instanceof Instant) {
      out.writeString(value.toString());
    } else if (value instanceof Record) {
      writeRecord(out, value);
    } else if (value instanceof Optional<?> optional) {
      write(out, optional.orElse(null));
    } else if (value instanceof OptionalDouble optional) {
      write(out, optional.isPresent() ? optional.getAsDouble() : null);
    } else if (value instanceof Enum<?> constant) {
      out.writeString(constant.name());
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof BigDecimal number) {
      out.writeNumber(number);
    } else if (value instanceof Integer || value instanceof Long || value instanceof Double) {
      out.writeNumber(value.toString());
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object element : list) {
        write(out, element);
      }
      out.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName((String) entry.getKey());
        write(out, entry.getValue());
      }
      out.writeEndObject();
    } else {
      throw new IllegalStateException("there is no stored form of " + value.getClass());
    }
  }

  private void writeRecord(JsonGenerator out, Object value) throws IOException {
    out.writeStartObject();
    if (value instanceof Prompt.Part || value instanceof FailureCause) {
      out.writeStringField(TAG, value.getClass().getSimpleName());
    }
    for (Field field : shape(value.getClass()).fields()) {
      try {
        Object part = field.get(value);
        if (!(part instanceof Optional<?> held
            && held.isEmpty()
            && field.isAnnotationPresent(Added.class))) {
          out.writeFieldName(field.getName());
          write(out, part);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("cannot read " + field, e);
      }
    }
    out.writeEndObject();
  }

  /** Reads the parser's whole input as one value. */
  <T> T read(JsonParser in, Class<T> type) throws IOException {
    if (in.nextToken() == null) {
      throw new JsonParseException(in, "it is empty");
    }
    Object tree = parse(in);
    if (in.nextToken() != null) {
      throw new JsonParseException(in, "more follows its end");
    }
    try {
      return type.cast(bind(tree, type, "it"));
    } catch (Mismatch e) {
      throw new JsonParseException(in, e.getMessage(), e);
    }
  }

  private static @Nullable Object parse(JsonParser in) throws IOException {
    return switch (in.currentToken()) {
      case START_OBJECT -> {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        while (in.nextToken() != JsonToken.END_OBJECT) {
          String name = in.currentName();
          in.nextToken();
          fields.put(name, parse(in));
        }
        yield fields;
      }
      case START_ARRAY -> {
        List<@Nullable Object> elements = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          elements.add(parse(in));
        }
        yield elements;
      }
      case VALUE_STRING -> in.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(in);
      case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
      default -> null;
    };
  }

  /** A number with a huge exponent could not be stored again, nor added to in any useful time. */
  private static BigDecimal number(JsonParser in) throws IOException {
    BigDecimal number;
    try {
      number = in.getDecimalValue();
    } catch (NumberFormatException e) {
      throw new JsonParseException(in, "a number is out of range", e);
    }
    if (Math.abs((long) number.scale()) > LARGEST_SCALE) {
      throw new JsonParseException(in, "a number is out of range");
    }
    return number;
  }

  private Object bind(@Nullable Object value, Type type, String name) throws Mismatch {
    if (type instanceof ParameterizedType generic) {
      return bindContainer(value, generic, name);
    }
    Class<?> kind = (Class<?>) type;
    if (kind == OptionalDouble.class) {
      return value == null
          ? OptionalDouble.empty()
          : OptionalDouble.of(as(BigDecimal.class, value, name).doubleValue());
    }
    if (kind.isRecord() || kind.isInterface()) {
      Map<?, ?> fields = as(Map.class, value, name);
      return bindRecord(fields, kind.isRecord() ? kind : implementation(kind, fields, name));
    }
    try {
      return bindScalar(value, kind, name);
    } catch (ArithmeticException | DateTimeException e) {
      throw new Mismatch(name + " is no " + kind.getSimpleName(), e);
    }
  }

  private Object bindContainer(@Nullable Object value, ParameterizedType type, String name)
      throws Mismatch {
    Type[] arguments = type.getActualTypeArguments();
    Type held = arguments[arguments.length - 1];
    if (type.getRawType().equals(Optional.class)) {
      return value == null ? Optional.empty() : Optional.of(bind(value, held, name));
    }
    if (type.getRawType().equals(List.class)) {
      List<Object> elements = new ArrayList<>();
      for (Object element : as(List.class, value, name)) {
        elements.add(bind(element, held, name));
      }
      return Collections.unmodifiableList(elements);
    }
    if (type.getRawType().equals(Map.class)) {
      Map<?, ?> stored = as(Map.class, value, name);
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : stored.entrySet()) {
        entries.put(entry.getKey(), bind(entry.getValue(), held, name));
      }
      return Collections.unmodifiableMap(entries);
    }
    throw new IllegalStateException("there is no stored form of " + type);
  }

  private static Object bindScalar(@Nullable Object value, Class<?> kind, String name)
      throws Mismatch {
    if (kind == String.class || kind == BigDecimal.class) {
      return as(kind, value, name);
    } else if (kind == boolean.class || kind == Boolean.class) {
      return as(Boolean.class, value, name);
    } else if (kind == int.class || kind == Integer.class) {
      return as(BigDecimal.class, value, name).intValueExact();
    } else if (kind == long.class || kind == Long.class) {
      return as(BigDecimal.class, value, name).longValueExact();
    } else if (kind == double.class || kind == Double.class) {
      return as(BigDecimal.class, value, name).doubleValue();
    } else if (kind == Duration.class) {
      return Duration.parse(as(String.class, value, name));
    } else if (kind == Instant.class) {
      return Instant.parse(as(String.class, value, name));
    } else if (kind == Rope.class) {
      return Rope.valueOf(as(String.class, value, name));
    } else if (kind.isEnum()) {
      for (Object constant : kind.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(value)) {
          return constant;
        }
      }
      throw new Mismatch(name + " is no " + kind.getSimpleName(), null);
    }
    throw new IllegalStateException("there is no stored form of " + kind);
  }

  /** Takes the tag, if the interface needs one, out of the fields. */
  private static Class<?> implementation(Class<?> sealed, Map<?, ?> fields, String name)
      throws Mismatch {
    Class<?>[] permitted = sealed.getPermittedSubclasses();
    if (permitted.length == 1) {
      return permitted[0];
    }
    Object tag = fields.remove(TAG);
    for (Class<?> candidate : permitted) {
      if (candidate.getSimpleName().equals(tag)) {
        return candidate;
      }
    }
    throw new Mismatch(name + " has no known type", null);
  }

  private Object bindRecord(Map<?, ?> stored, Class<?> kind) throws Mismatch {
    Shape shape = shape(kind);
    Object[] arguments = new Object[shape.fields().size()];
    for (int i = 0; i < arguments.length; i++) {
      Field field = shape.fields().get(i);
      if (!stored.containsKey(field.getName()) && !field.isAnnotationPresent(Added.class)) {
        throw new Mismatch(field.getName() + " is missing", null);
      }
      arguments[i] = bind(stored.remove(field.getName()), field.getGenericType(), field.getName());
    }
    if (!stored.isEmpty()) {
      throw new Mismatch("it has the unknown fields " + stored.keySet(), null);
    }
    try {
      return shape.constructor().newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw new Mismatch(Failures.describe(requireNonNull(e.getCause())), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot make a " + kind.getSimpleName(), e);
    }
  }

  private static <T> T as(Class<T> kind, @Nullable Object value, String name) throws Mismatch {
    if (value == null || !kind.isInstance(value)) {
      throw new Mismatch(name + (value == null ? " is null" : " is of the wrong type"), null);
    }
    return kind.cast(value);
  }

  private Shape shape(Class<?> kind) {
    return shapes.computeIfAbsent(kind, RecordJson::learn);
  }

  /** Fields and not accessors, since the JDK keeps what it needs to read those quickly. */
  private static Shape learn(Class<?> kind) {
    try {
      List<Field> fields = new ArrayList<>();
      for (RecordComponent component : kind.getRecordComponents()) {
        Field field = kind.getDeclaredField(component.getName());
        field.setAccessible(true);
        fields.add(field);
      }
      Constructor<?> constructor =
          kind.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return new Shape(fields, constructor);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot store a " + kind.getSimpleName(), e);
    }
  }
}
