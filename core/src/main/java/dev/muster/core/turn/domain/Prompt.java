package dev.muster.core.turn.domain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** What an agent is asked: text, files and images, in order. */
public record Prompt(List<Part> parts) {
  public Prompt {
    parts = List.copyOf(parts);
    if (parts.stream().allMatch(part -> part instanceof Text text && text.text().isBlank())) {
      throw new IllegalArgumentException("the prompt is empty; give it text, a file or an image");
    }
  }

  /** A prompt of text alone. */
  public static Prompt of(String text) {
    return new Prompt(List.of(new Text(text)));
  }

  /** This prompt, then more text. */
  public Prompt withText(String text) {
    return with(new Text(text));
  }

  /** This prompt, then a file for the agent to read: absolute, or relative to its folder. */
  public Prompt withFile(String path) {
    return with(new File(path));
  }

  /** This prompt, then an image of a type such as {@code image/png}. */
  public Prompt withImage(String mediaType, byte[] bytes) {
    return with(new Image(mediaType, Base64.getEncoder().encodeToString(bytes)));
  }

  /** The prompt as plain text, with a line in brackets for each file and image. */
  public String text() {
    return parts.stream().map(Part::text).collect(joining("\n\n"));
  }

  private Prompt with(Part part) {
    return new Prompt(Stream.concat(parts.stream(), Stream.of(part)).toList());
  }

  /** A piece of a prompt. More kinds may be added; an adapter can fall back on {@link #text}. */
  public sealed interface Part {
    /** This piece as plain text. */
    String text();
  }

  /** Plain text. */
  public record Text(String text) implements Part {
    public Text {
      requireNonNull(text, "text");
    }
  }

  /** A file, by a path that is absolute or relative to the session's folder. */
  public record File(String path) implements Part {
    public File {
      requireNonNull(path, "path");
    }

    @Override
    public String text() {
      return "[file: " + path + "]";
    }
  }

  /** An image, with its bytes in Base64. */
  public record Image(String mediaType, String base64) implements Part {
    public Image {
      requireNonNull(mediaType, "mediaType");
      requireNonNull(base64, "base64");
    }

    @Override
    public String text() {
      return "[image: " + mediaType + "]";
    }
  }
}
