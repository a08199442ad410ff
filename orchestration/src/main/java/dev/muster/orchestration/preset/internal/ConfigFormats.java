package dev.muster.orchestration.preset.internal;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.AgentSettings;
import dev.muster.orchestration.preset.internal.domain.ConfigObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Reads the JSON and TOML of team files, with errors that a user can act on, and writes JSON. */
final class ConfigFormats {
  private static final int DEEPEST = 32;

  /** Where Jackson's messages turn from the file to Jackson's own settings. */
  private static final String INTERNALS = " \\((?:start|for|not|bound)|, from `|: enable `";

  private ConfigFormats() {}

  /** For a file that is only read. */
  static ConfigObject readJson(String text) throws UnreadableFileException {
    return readJson(text, Json.READER.with(JsonReadFeature.ALLOW_JAVA_COMMENTS));
  }

  /** For a file that is written back, which would lose a comment or the first of two equal keys. */
  static ConfigObject readJsonLosslessly(String text) throws UnreadableFileException {
    return readJson(text, Json.READER.with(StreamReadFeature.STRICT_DUPLICATE_DETECTION));
  }

  private static ConfigObject readJson(String text, ObjectReader reader)
      throws UnreadableFileException {
    try {
      JsonNode tree =
          reader
              .with(JsonReadFeature.ALLOW_TRAILING_COMMA)
              .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
              .readTree(text);
      if (!tree.isObject()) {
        throw new UnreadableFileException(
            text.isBlank() ? "it is empty" : "it is not a JSON object");
      }
      return ConfigObject.of("the file", requireDepth(tree, DEEPEST));
    } catch (JsonProcessingException e) {
      throw invalid("JSON", e);
    } catch (NumberFormatException e) {
      throw new UnreadableFileException("it is not valid JSON: " + e.getMessage(), e);
    }
  }

  static AgentSettings readToml(String text) throws UnreadableFileException {
    // The default pool is a thread-local, which would outlive us on a host's threads.
    TomlFactory toml =
        TomlFactory.builder().recyclerPool(JsonRecyclerPools.nonRecyclingPool()).build();
    try (JsonParser in = toml.createParser(text)) {
      return AgentSettings.of(requireDepth(Json.READER.readTree(in), DEEPEST));
    } catch (JsonProcessingException e) {
      throw invalid("TOML", e);
    } catch (IOException e) {
      throw UnreadableFileException.of(e);
    }
  }

  /** Indented UTF-8, for people to edit and compare. */
  static byte[] writeJson(JsonNode tree) throws IOException {
    DefaultIndenter indent = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Json.WRITER
        .with(
            new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indent)
                .withArrayIndenter(indent))
        // A number that is only carried over may have any exponent.
        .without(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
        .writeValue(bytes, tree);
    bytes.write('\n');
    return bytes.toByteArray();
  }

  private static JsonNode requireDepth(JsonNode tree, int levels) throws UnreadableFileException {
    if (levels == 0 && tree.isContainerNode()) {
      throw new UnreadableFileException("its nesting is deeper than the limit of " + DEEPEST);
    }
    for (JsonNode child : tree) {
      requireDepth(child, levels - 1);
    }
    return tree;
  }

  private static UnreadableFileException invalid(String format, JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String where = at == null || at.getLineNr() < 1 ? "" : " at line " + at.getLineNr();
    String what = String.valueOf(e.getOriginalMessage()).split(INTERNALS, 2)[0];
    return new UnreadableFileException(
        "it is not valid " + format + where + ": " + Excerpts.line(what, 160), e);
  }
}
