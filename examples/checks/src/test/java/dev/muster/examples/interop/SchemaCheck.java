package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.muster.acp.AcpAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** A wire tap that holds each message we send against the protocol's published schema. */
final class SchemaCheck implements BiConsumer<AcpAgent.Direction, String> {
  /** The schema has dropped this method, the only one by which Gemini CLI changes its model. */
  private static final String SET_MODEL = "session/set_model";

  /** An extension, whose parameters are those of a prompt. */
  private static final String STEERING = "_session/steering";

  private final ObjectMapper mapper = new ObjectMapper();
  private final JsonNode published;
  private final Map<String, Schema> schemas = new HashMap<>();
  private final List<String> sent = new CopyOnWriteArrayList<>();

  SchemaCheck() throws IOException {
    Path file = Installed.file("node_modules/@agentclientprotocol/sdk/schema/v1/schema.json");
    published = mapper.readTree(file.toFile());
  }

  @Override
  public void accept(AcpAgent.Direction direction, String line) {
    if (direction == AcpAgent.Direction.SENT) {
      sent.add(line);
    }
  }

  /** The method of each request and notification sent so far. */
  List<String> methods() {
    return sent.stream().flatMap(line -> parse(line).findValuesAsText("method").stream()).toList();
  }

  void assertAllValid() {
    assertThat(sent).isNotEmpty().allSatisfy(line -> assertThat(problems(line)).as(line).isEmpty());
  }

  /** The envelope allows any extension, so the content is also held to its method's definition. */
  List<String> problems(String line) {
    JsonNode message = parse(line);
    List<String> problems = new ArrayList<>(validate("", message));
    String method = message.path("method").asText();
    JsonNode params = message.path("params");
    if (method.equals(SET_MODEL)) {
      if (!params.path("sessionId").isTextual() || !params.path("modelId").isTextual()) {
        problems.add(SET_MODEL + " needs a sessionId and a modelId");
      }
    } else if (method.equals(STEERING)) {
      problems.addAll(validate("PromptRequest", params));
    } else if (!method.isEmpty()) {
      problems.addAll(
          definition(method, message.has("id") ? "Request" : "Notification")
              .map(name -> validate(name, params))
              .orElse(List.of("the schema has no such message: " + method)));
    } else if (message.has("error")) {
      problems.addAll(validate("Error", message.path("error")));
    } else {
      // These are the only requests that we answer with a result.
      JsonNode result = message.path("result");
      problems.addAll(
          validate(
              result.has("action") ? "CreateElicitationResponse" : "RequestPermissionResponse",
              result));
    }
    return problems;
  }

  private Optional<String> definition(String method, String suffix) {
    return published.path("$defs").properties().stream()
        .filter(entry -> entry.getValue().path("x-method").asText().equals(method))
        .map(Map.Entry::getKey)
        .filter(name -> name.endsWith(suffix))
        .findFirst();
  }

  private List<String> validate(String definition, JsonNode value) {
    return schemas.computeIfAbsent(definition, this::compile).validate(value).stream()
        .map(Object::toString)
        .toList();
  }

  private Schema compile(String definition) {
    JsonNode schema =
        definition.isEmpty()
            ? published
            : mapper
                .createObjectNode()
                .put("$ref", "#/$defs/" + definition)
                .set("$defs", published.path("$defs"));
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(schema);
  }

  private JsonNode parse(String line) {
    try {
      return mapper.readTree(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
