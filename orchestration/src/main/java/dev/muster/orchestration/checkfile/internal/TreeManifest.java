package dev.muster.orchestration.checkfile.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.muster.core.json.internal.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@link Manifests} for package.json, Cargo.toml and pyproject.toml. */
final class TreeManifest {
  /** Tables and lists of dependencies, by their keys, each with a slash before it. */
  private static final Pattern DEPENDENCIES =
      Pattern.compile(
          "/(dev|peer|optional)?[dD]ependencies|/peerDependenciesMeta"
              + "|(/workspace|/target/[^/]+)?/((dev|build)-)?dependencies"
              + "|/project/(dependencies|optional-dependencies/[^/]+)|/dependency-groups/[^/]+|/build-system/requires"
              + "|/tool/(poetry|uv|pdm|hatch)(/.+)?/((dev-|extra-)?dependencies(/[^/]+)?|sources|extras)");

  /** What says what the program is and offers, and nothing of how it is checked. */
  private static final Pattern DESCRIPTION =
      Pattern.compile(
          "/(name|version|description|keywords|author|contributors|license|homepage|repository|bugs|private|engines"
              + "|main|module|browser|types|typings|exports|bin|files|sideEffects)"
              + "|(/workspace)?/package/(?!auto|build|metadata)[^/]+"
              + "|/(project|tool/poetry)/(?!entry-points|plugins|optional-dependencies|group)[^/]+");

  private static final Pattern INDENT = Pattern.compile("\n([ \t]+)\"");

  private TreeManifest() {}

  static Optional<String> merged(String name, String old, String now) {
    boolean json = name.endsWith(".json");
    try {
      if (!(read(old, json) instanceof ObjectNode before)
          || !(read(now, json) instanceof ObjectNode after)) {
        return Optional.empty();
      }
      ObjectNode kept = before.deepCopy();
      keep(kept, after, "");
      if (kept.equals(after)) {
        return Optional.of(now);
      }
      return kept.equals(before)
          ? Optional.empty()
          : Optional.of(json ? writeJson(kept, old) : writeToml(kept));
    } catch (IOException | NumberFormatException unreadable) {
      return Optional.empty();
    }
  }

  private static void keep(ObjectNode kept, JsonNode now, String above) {
    for (String key : keys(now)) {
      String path = above + "/" + key.replace('/', '_');
      JsonNode value = now.get(key);
      if (value.isArray() && path.matches("/workspaces(/packages)?|/workspace/members")) {
        kept.set(key, members(kept.path(key), value));
      } else if (DEPENDENCIES.matcher(path).matches()) {
        kept.set(key, union(kept.path(key), value));
      } else if (DESCRIPTION.matcher(path).matches() || isNewFeature(kept, above, key)) {
        kept.set(key, value);
      } else if (value.isObject() && !kept.path(key).isArray()) {
        ObjectNode inner = kept.get(key) instanceof ObjectNode old ? old : Json.object();
        keep(inner, value, path);
        if (!inner.isEmpty()) {
          kept.set(key, inner);
        }
      }
    }
  }

  /** Cargo's way to offer an optional dependency. No old test depends on it. */
  private static boolean isNewFeature(ObjectNode features, String path, String key) {
    return path.equals("/features") && !features.has(key) && !key.equals("default");
  }

  /** A workspace may gain packages, and lose none: not by a narrower glob, nor by a negated one. */
  private static JsonNode members(JsonNode old, JsonNode now) {
    List<JsonNode> before = Json.elements(old).toList();
    List<JsonNode> added =
        Json.elements(now)
            .filter(one -> !before.contains(one) && !one.asText().strip().startsWith("!"))
            .toList();
    if (old.isObject()) {
      return old;
    }
    return Json.elements(now).filter(one -> !added.contains(one)).toList().equals(before)
        ? now
        : Json.object().arrayNode().addAll(before).addAll(added);
  }

  /** What was removed comes back, since a runner without its plugin may just find no test. */
  private static JsonNode union(JsonNode old, JsonNode now) {
    if (old instanceof ObjectNode table && now.isObject()) {
      for (String key : keys(now)) {
        if (!table.has(key) || !now.get(key).asText().matches("(?s)(file|link|npm):.*")) {
          table.set(
              key, now.get(key).isArray() ? union(table.path(key), now.get(key)) : now.get(key));
        }
      }
      return table;
    }
    if (old.isArray() && now instanceof ArrayNode list) {
      List<String> names = Json.elements(now).map(TreeManifest::packageName).toList();
      ArrayNode all = list.deepCopy();
      Json.elements(old).filter(one -> !names.contains(packageName(one))).forEach(all::add);
      return all;
    }
    return now;
  }

  private static String packageName(JsonNode requirement) {
    return requirement.asText().replaceFirst("(?s)[\\s\\[<>=!~;@].*", "").toLowerCase(Locale.ROOT);
  }

  private static List<String> keys(JsonNode object) {
    List<String> keys = new ArrayList<>();
    object.fieldNames().forEachRemaining(keys::add);
    return keys;
  }

  private static JsonNode read(String text, boolean json) throws IOException {
    if (text.isBlank()) {
      return Json.object();
    }
    if (json) {
      return Json.READER.readTree(text.replace("\uFEFF", ""));
    }
    try (JsonParser in = toml().createParser(text)) {
      return Json.READER.readTree(in);
    }
  }

  /** As npm writes it, since a check may be a formatter's. */
  private static String writeJson(JsonNode tree, String like) {
    Matcher indent = INDENT.matcher(like);
    DefaultIndenter lines =
        new DefaultIndenter(
            indent.find() ? indent.group(1) : "  ", like.contains("\r\n") ? "\r\n" : "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    return Json.write(
            Json.WRITER.with(
                new DefaultPrettyPrinter(separators)
                    .withObjectIndenter(lines)
                    .withArrayIndenter(lines)),
            tree)
        + lines.getEol();
  }

  private static String writeToml(JsonNode tree) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = toml().createGenerator(text)) {
      Json.WRITER.writeValue(out, tree);
    }
    return text.toString();
  }

  /** The default pool is a thread-local, which would outlive us on a host's threads. */
  private static TomlFactory toml() {
    return TomlFactory.builder().recyclerPool(JsonRecyclerPools.nonRecyclingPool()).build();
  }
}
