package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The OpenAPI description, as a judge of real answers. */
final class OpenApiDescription {
  private final ObjectMapper mapper = new ObjectMapper();
  private final SchemaRegistry registry =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private final Map<JsonNode, Schema> schemas = new ConcurrentHashMap<>();
  final JsonNode document;

  OpenApiDescription() {
    try (InputStream in = MusterServer.class.getResourceAsStream("openapi.json")) {
      document = mapper.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The operation of a request; a missing node if there is none. */
  JsonNode operation(String method, String address) {
    String path = address.replaceFirst("\\?.*", "");
    return document.path("paths").properties().stream()
        .filter(item -> path.matches(item.getKey().replaceAll("\\{\\w+}", "[^/]+")))
        .map(item -> item.getValue().path(method.toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElse(mapper.missingNode());
  }

  JsonNode component(String name) {
    return document.requiredAt("/components/schemas/" + name);
  }

  /** A field that the schema does not name is a fault here, though clients must put up with it. */
  void check(JsonNode schema, JsonNode value) {
    assertThat(schema.isObject()).as("a schema for %s", value).isTrue();
    assertThat(schemas.computeIfAbsent(schema, this::strict).validate(value))
        .as("%s", value)
        .isEmpty();
  }

  private Schema strict(JsonNode schema) {
    ObjectNode whole = schema.deepCopy();
    whole.set("$defs", document.requiredAt("/components/schemas").deepCopy());
    close(whole);
    return registry.getSchema(whole);
  }

  private static void close(JsonNode node) {
    if (node instanceof ObjectNode object) {
      if (object.path("type").toString().contains("\"object\"")
          && !object.path("type").isObject()
          && !object.has("additionalProperties")) {
        object.put("additionalProperties", false);
      }
      if (object.has("$ref")) {
        object.put("$ref", object.get("$ref").asText().replace("components/schemas", "$defs"));
      }
    }
    node.forEach(OpenApiDescription::close);
  }
}
