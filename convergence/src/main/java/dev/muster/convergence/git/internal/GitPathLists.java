package dev.muster.convergence.git.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Paths on their way to and from git. None of their bytes is lost, whatever their charset. */
final class GitPathLists {
  private static final int MOST_ARGUMENT_CHARACTERS = 8_000;

  private GitPathLists() {}

  /** What a command run with {@code -z} printed, empty fields included. */
  static List<String> split(Git.Output output) {
    List<String> pieces = List.of(FileNames.decode(output.bytes()).split("\0", -1));
    return pieces.subList(0, pieces.size() - 1);
  }

  /** Standard input with each field ended by this character. */
  static byte[] join(Collection<String> fields, char end) {
    return FileNames.encode(fields.stream().map(field -> field + end).collect(joining()));
  }

  /**
   * A command that is limited to these paths if a command line can surely carry them, and otherwise
   * covers everything, as it does for no paths.
   */
  static String[] commandFor(Collection<String> paths, String... command) {
    List<String> specs = paths.stream().map(path -> ":(literal)" + path).toList();
    boolean fits =
        specs.stream().mapToLong(String::length).sum() <= MOST_ARGUMENT_CHARACTERS
            && specs.stream()
                .flatMapToInt(String::chars)
                .allMatch(c -> c >= ' ' && c <= '~' && c != '"');
    return Stream.of(
            Stream.of(command), Stream.of("--"), fits ? specs.stream() : Stream.<String>empty())
        .flatMap(Function.identity())
        .toArray(String[]::new);
  }
}
