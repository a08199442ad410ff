package dev.muster.core.json.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleAbstractTypeResolver;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.type.MapType;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.muster.core.machine.internal.Added;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of our records, which is also how they are stored.
 *
 * <p>A record is an object of its components, and an empty optional is null. A sealed interface is
 * its one implementation; prompts' parts and failures' causes carry a {@code type}. Reading is
 * strict: a missing, unknown or mistyped field is an error, but for a missing one that is {@link
 * Added}.
 */
final class RecordFormat extends JacksonAnnotationIntrospector {
  /** A number with a larger exponent could not be stored again, nor added to in useful time. */
  private static final int LARGEST_SCALE = 900;

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
  private interface WithType {}

  static JsonMapper.Builder applyTo(JsonMapper.Builder mapper) {
    SimpleModule module = new SimpleModule();
    asText(module, Duration.class, Duration::parse);
    asText(module, Instant.class, Instant::parse);
    asText(module, Rope.class, Rope::valueOf);
    module.addDeserializer(
        BigDecimal.class,
        new JsonDeserializer<>() {
          @Override
          public BigDecimal deserialize(JsonParser in, DeserializationContext context)
              throws IOException {
            BigDecimal number = in.getDecimalValue();
            return Math.abs((long) number.scale()) <= LARGEST_SCALE
                ? number
                : context.reportInputMismatch(BigDecimal.class, "a number is out of range");
          }
        });
    module.setDeserializerModifier(new UnmodifiableCollections());
    module.setAbstractTypes(
        new SimpleAbstractTypeResolver() {
          @Override
          public @Nullable JavaType findTypeMapping(DeserializationConfig config, JavaType type) {
            Class<?>[] permitted = type.getRawClass().getPermittedSubclasses();
            return permitted != null && permitted.length == 1
                ? config.constructType(permitted[0])
                : null;
          }
        });
    return mapper
        .annotationIntrospector(new RecordFormat())
        .addModules(new Jdk8Module(), module)
        .addMixIn(Prompt.Part.class, WithType.class)
        .addMixIn(FailureCause.class, WithType.class)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
        .enable(DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES)
        .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                Stream.of(CoercionInputShape.values())
                    .forEach(shape -> text.setCoercion(shape, CoercionAction.Fail)));
  }

  private static <T> void asText(SimpleModule module, Class<T> type, Function<String, T> parse) {
    module.addSerializer(type, ToStringSerializer.instance);
    module.addDeserializer(
        type,
        new StdDelegatingDeserializer<>(
            new StdConverter<String, T>() {
              @Override
              public T convert(String text) {
                return parse.apply(text);
              }
            }));
  }

  @Override
  public boolean hasIgnoreMarker(AnnotatedMember member) {
    return member instanceof AnnotatedMethod
        && !isComponent(member.getDeclaringClass(), member.getName());
  }

  /** By its field, which the JDK remembers. It makes a record's components anew for each call. */
  private static boolean isComponent(Class<?> owner, String name) {
    try {
      return owner.isRecord() && !Modifier.isStatic(owner.getDeclaredField(name).getModifiers());
    } catch (NoSuchFieldException e) {
      return false;
    }
  }

  @Override
  public Boolean hasRequiredMarker(AnnotatedMember member) {
    return !member.hasAnnotation(Added.class);
  }

  @Override
  public JsonInclude.Value findPropertyInclusion(Annotated member) {
    return member.hasAnnotation(Added.class)
        ? JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_ABSENT)
        : super.findPropertyInclusion(member);
  }

  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    Class<?> type = member.getRawType();
    return type == Optional.class || type == OptionalDouble.class
        ? JsonSetter.Value.empty()
        : JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL);
  }

  @Override
  public @Nullable List<NamedType> findSubtypes(Annotated type) {
    Class<?>[] permitted = type.getRawType().getPermittedSubclasses();
    return permitted == null ? null : Stream.of(permitted).map(NamedType::new).toList();
  }

  /** Events are shared among listeners, so a collection that was read cannot be changed. */
  private static final class UnmodifiableCollections extends BeanDeserializerModifier {
    /** Jackson reads a list, a set and a map as these. A wrapper is no sorted map, for example. */
    private static boolean isWrappable(JavaType type) {
      return List.of(ArrayList.class, HashSet.class, LinkedHashMap.class)
          .contains(type.getRawClass());
    }

    @Override
    public JsonDeserializer<?> modifyCollectionDeserializer(
        DeserializationConfig config,
        CollectionType type,
        BeanDescription description,
        JsonDeserializer<?> reader) {
      return isWrappable(type) ? new Unmodifiable(reader) : reader;
    }

    @Override
    public JsonDeserializer<?> modifyMapDeserializer(
        DeserializationConfig config,
        MapType type,
        BeanDescription description,
        JsonDeserializer<?> reader) {
      return isWrappable(type) ? new Unmodifiable(reader) : reader;
    }
  }

  private static final class Unmodifiable extends DelegatingDeserializer {
    Unmodifiable(JsonDeserializer<?> reader) {
      super(reader);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> reader) {
      return new Unmodifiable(reader);
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      Object read = super.deserialize(in, context);
      if (read instanceof Map<?, ?> map) {
        return Collections.unmodifiableMap(map);
      }
      return read instanceof Set<?> set
          ? Collections.unmodifiableSet(set)
          : Collections.unmodifiableList((List<?>) read);
    }
  }
}
