package dev.muster.core.json.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.DefaultCacheProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Muster's one mapper, which is handed out only as immutable readers and writers. Records take the
 * form that {@link RecordFormat} describes.
 *
 * <p>Jackson may be the host's, and outlive a plugin that holds Muster. So the mapper has a type
 * cache and buffers of its own, in place of Jackson's static and thread-local ones.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      RecordFormat.applyTo(
              JsonMapper.builder(factory(StreamReadConstraints.builder()).build())
                  .typeFactory(
                      TypeFactory.defaultInstance()
                          .withCache(DefaultCacheProvider.defaultInstance().forTypeFactory())))
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** Reads standard JSON that is nested at most 1,000 deep. Callers bound the input's size. */
  public static final ObjectReader READER = MAPPER.reader();

  /** Also takes what people and models write: comments, trailing commas, loose quotes. */
  public static final ObjectReader LENIENT_READER =
      READER.withFeatures(
          JsonReadFeature.ALLOW_JAVA_COMMENTS,
          JsonReadFeature.ALLOW_TRAILING_COMMA,
          JsonReadFeature.ALLOW_SINGLE_QUOTES,
          JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
          JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
          JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER);

  public static final ObjectWriter WRITER = MAPPER.writer();

  private Json() {}

  private static JsonFactoryBuilder factory(StreamReadConstraints.Builder limits) {
    return new JsonFactoryBuilder()
        .recyclerPool(JsonRecyclerPools.newBoundedPool(4))
        .streamReadConstraints(limits.maxStringLength(Integer.MAX_VALUE).build());
  }

  /**
   * {@link #READER} for long input from another program. It throws {@link
   * StreamConstraintsException} past either limit. Field names may have any length, and none is
   * cached. Make one and keep it.
   */
  public static ObjectReader boundedReader(int maxDepth, long maxTokens) {
    StreamReadConstraints.Builder limits =
        StreamReadConstraints.builder()
            .maxNestingDepth(maxDepth)
            .maxTokenCount(maxTokens)
            .maxNameLength(Integer.MAX_VALUE);
    return READER.with(
        factory(limits).disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build());
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** The elements of an array, or the values of an object; none for anything else. */
  public static Stream<JsonNode> elements(JsonNode node) {
    // JsonNode.valueStream is newer than the oldest Jackson that a host may give us.
    return StreamSupport.stream(node.spliterator(), false);
  }

  /** A record, a collection or a scalar as a tree. */
  public static JsonNode tree(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** A value or a tree, on one line. */
  public static String write(Object value) {
    return write(WRITER, value);
  }

  /** The same through a writer made from {@link #WRITER}. */
  public static String write(ObjectWriter writer, Object value) {
    try {
      return writer.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("a " + value.getClass().getName() + " has no JSON form", e);
    }
  }
}
