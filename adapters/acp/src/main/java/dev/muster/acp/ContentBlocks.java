package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.Prompt;
import java.io.File;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.StringJoiner;

/** The protocol's content blocks. */
final class ContentBlocks {
  private static final String PLAIN_IN_URI =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/:@!$&'()*+,;=";

  private ContentBlocks() {}

  /** A prompt's blocks. Neighbouring texts become one, since agents join them with no space. */
  static ArrayNode of(String preamble, Prompt prompt, Path folder) {
    ArrayNode blocks = Json.array();
    StringJoiner text = new StringJoiner("\n\n");
    if (!preamble.isEmpty()) {
      text.add(preamble.stripTrailing());
    }
    for (Prompt.Part part : prompt.parts()) {
      Optional<ObjectNode> attachment = attachment(part, folder);
      if (attachment.isPresent()) {
        addText(blocks, text);
        blocks.add(attachment.get());
        text = new StringJoiner("\n\n");
      } else {
        // Claude Code knows a command only by a slash at the very start.
        boolean isCommand = blocks.isEmpty() && text.length() == 0 && prompt.command().isPresent();
        text.add(isCommand ? part.text().stripLeading() : part.text());
      }
    }
    addText(blocks, text);
    return blocks;
  }

  private static void addText(ArrayNode blocks, StringJoiner text) {
    if (text.length() > 0) {
      blocks.addObject().put("type", "text").put("text", text.toString());
    }
  }

  private static Optional<ObjectNode> attachment(Prompt.Part part, Path folder) {
    if (part instanceof Prompt.Image image) {
      return Optional.of(
          Json.object()
              .put("type", "image")
              .put("mimeType", image.mediaType())
              .put("data", image.base64()));
    }
    if (part instanceof Prompt.File link) {
      // Not a Path, which refuses names that the platform charset cannot write.
      File named = new File(link.path());
      File file = named.isAbsolute() ? named : new File(folder.toString(), link.path());
      return Optional.of(
          Json.object()
              .put("type", "resource_link")
              .put("name", file.getName())
              .put("uri", uri(file)));
    }
    return Optional.empty();
  }

  private static String uri(File file) {
    String path = file.getPath().replace(File.separatorChar, '/');
    StringBuilder uri =
        new StringBuilder(
            path.startsWith("//") ? "file:" : path.startsWith("/") ? "file://" : "file:///");
    for (byte b : path.getBytes(UTF_8)) {
      if (PLAIN_IN_URI.indexOf(b) >= 0) {
        uri.append((char) b);
      } else {
        uri.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return uri.toString();
  }

  /** A block as text: its own, or a note in brackets of what it is. */
  static String text(JsonNode block) {
    String type = ProtocolJson.text(block, "type");
    return switch (type) {
      case "image", "audio" -> "[" + type + ": " + ProtocolJson.text(block, "mimeType") + "]";
      case "resource_link" -> "[file: " + ProtocolJson.text(block, "uri") + "]";
      case "resource" -> ProtocolJson.text(block.path("resource"), "text");
      default -> ProtocolJson.text(block, "text");
    };
  }
}
