package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the paths that a message about a tool call names. Permission policies decide on them. */
final class ToolPaths {
  /** The names that tools give to such an argument, in lower case and without separators. */
  private static final Pattern PATH_FIELD =
      Pattern.compile(
          "(abs|absolute|relative|notebook|parent|old|new|move|from|to|source|src|target"
              + "|destination|dest|input|output|work|working)?"
              + "((file|dir|directory|folder)?paths?|files?|filenames?|dirs?|directory"
              + "|directories|folder)|cwd|source|destination");

  /** Names that mean a path only in a move. In an edit they may hold the text to replace. */
  private static final Set<String> MOVE_FIELDS = Set.of("from", "to", "src", "dest", "target");

  private final Set<String> paths = new LinkedHashSet<>();
  private final boolean isMove;

  private ToolPaths(boolean isMove) {
    this.isMove = isMove;
  }

  static Set<String> of(JsonNode toolCall, boolean isMove) {
    ToolPaths found = new ToolPaths(isMove);
    toolCall.path("locations").forEach(location -> found.add(ProtocolJson.text(location, "path")));
    toolCall.path("content").forEach(diff -> found.add(ProtocolJson.text(diff, "path")));
    found.search("", toolCall.path("rawInput"));
    return found.paths;
  }

  private void search(String field, JsonNode value) {
    if (value.isTextual()) {
      String name = field.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
      if (PATH_FIELD.matcher(name).matches() || (isMove && MOVE_FIELDS.contains(name))) {
        add(value.asText());
      }
    } else if (value.isArray()) {
      value.forEach(item -> search(field, item));
    } else {
      for (Map.Entry<String, JsonNode> entry : value.properties()) {
        // A patch may be given as a map from each path to its change.
        if (field.equals("changes") && entry.getValue().isObject()) {
          add(entry.getKey());
        }
        search(entry.getKey(), entry.getValue());
      }
    }
  }

  private void add(String path) {
    if (!path.isEmpty()) {
      paths.add(plain(path));
    }
  }

  static String plain(String pathOrUri) {
    return pathOrUri.startsWith("file:/") ? fromUri(pathOrUri) : pathOrUri;
  }

  /** Left as it is, a URI would pass for a relative path, which is inside the workspace. */
  private static String fromUri(String uri) {
    try {
      return Path.of(URI.create(uri)).toString();
    } catch (IllegalArgumentException malformed) {
      return uri.substring("file:".length());
    }
  }
}
