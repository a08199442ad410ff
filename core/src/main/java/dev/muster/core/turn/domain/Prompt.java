package dev.muster.core.turn.domain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.internal.Preconditions;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What an agent is asked: text, files, images and editors' contents, in order. */
public record Prompt(List<Part> parts) {
  private static final Pattern COMMAND = Pattern.compile("\\s*/(\\p{Alnum}[\\w:.-]*)(?:\\s|$)");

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

  /** This prompt, then what an editor holds of a file. Nothing is saved. */
  public Prompt withBuffer(String path, String content) {
    return with(new Buffer(path, content));
  }

  /** This prompt, then what is selected in an editor. Lines count from 1. */
  public Prompt withSelection(String path, int firstLine, int lastLine, String content) {
    return with(new Selection(path, firstLine, lastLine, content));
  }

  /** This prompt, then words that the agent is told are Muster's and not the user's. */
  public Prompt withNotice(String words) {
    return with(new Notice(words));
  }

  /**
   * The name after the slash, if this begins as a command does, such as {@code /review main}. An
   * agent that has commands must get one with nothing before it, and takes what follows as its
   * arguments.
   */
  public Optional<String> command() {
    Matcher name = COMMAND.matcher(parts.get(0) instanceof Text first ? first.text() : "");
    return name.lookingAt() ? Optional.of(name.group(1)) : Optional.empty();
  }

  /** Its words, if it is made of notices alone and so has none of the user's. */
  public Optional<String> notice() {
    return parts.stream().allMatch(Notice.class::isInstance)
        ? Optional.of(parts.stream().map(part -> ((Notice) part).words()).collect(joining("\n\n")))
        : Optional.empty();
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

  /** The whole of a file as an editor holds it, which may not be what is on disk. */
  public record Buffer(String path, String content) implements Part {
    public Buffer {
      requireNonNull(path, "path");
      requireNonNull(content, "content");
    }

    @Override
    public String text() {
      return quoted("unsaved file: " + path, content);
    }
  }

  /** A part of a file as an editor holds it. Lines count from 1, and the last is included. */
  public record Selection(String path, int firstLine, int lastLine, String content)
      implements Part {
    public Selection {
      requireNonNull(path, "path");
      requireNonNull(content, "content");
      Preconditions.atLeast(1, "the selection's first line", firstLine);
      Preconditions.atLeast(firstLine, "the selection's last line", lastLine);
    }

    @Override
    public String text() {
      return quoted("selection: " + path + ", lines " + firstLine + "-" + lastLine, content);
    }
  }

  /** Words from Muster or the host. Its {@link #text} says that they are not the user's. */
  public record Notice(String words) implements Part {
    public Notice {
      requireNonNull(words, "words");
    }

    @Override
    public String text() {
      return "[A notice from Muster, which runs this session. The user did not write it.]\n"
          + words;
    }
  }

  /** The fence is longer than any in the content, which so cannot end it. */
  private static String quoted(String heading, String content) {
    int longest = 2;
    for (int i = 0, run = 0; i < content.length(); i++) {
      run = content.charAt(i) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    String fence = "`".repeat(longest + 1);
    return "["
        + heading
        + "]\n"
        + fence
        + "\n"
        + content
        + (content.endsWith("\n") ? "" : "\n")
        + fence;
  }
}
