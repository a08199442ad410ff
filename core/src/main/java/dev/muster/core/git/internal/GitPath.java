package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.core.files.internal.FileNames;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A path as git has it: bytes, in no stated charset, which must go back to git unchanged.
 *
 * @param raw one character for each byte
 */
public record GitPath(String raw) {
  static List<GitPath> split(byte[] nulSeparated) {
    return Stream.of(new String(nulSeparated, ISO_8859_1).split("\0", -1))
        .filter(raw -> !raw.isEmpty())
        .map(GitPath::new)
        .toList();
  }

  /** The path that {@link #name} gave. */
  public static GitPath named(String name) {
    return new GitPath(new String(FileNames.encode(name), ISO_8859_1));
  }

  /** The path as {@link FileNames} has it, with nothing lost. */
  public String name() {
    return FileNames.decode(raw.getBytes(ISO_8859_1));
  }

  /** The input for a command run with {@code -z --stdin}. */
  public static byte[] join(Collection<GitPath> paths) {
    return paths.stream().map(path -> path.raw + "\0").collect(joining()).getBytes(ISO_8859_1);
  }

  /** The path in this entry of a short status, which two letters and a space come before. */
  public GitPath afterStatus() {
    return new GitPath(raw.substring("XY ".length()));
  }

  /** Git lists a nested repository as one entry that ends in a slash. */
  public boolean isFolder() {
    return raw.endsWith("/");
  }

  /** The file under a root; empty if the platform's charset cannot name it. */
  public Optional<Path> under(Path root) {
    try {
      return Optional.of(root.resolve(toString()));
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return new String(raw.getBytes(ISO_8859_1), UTF_8);
  }
}
