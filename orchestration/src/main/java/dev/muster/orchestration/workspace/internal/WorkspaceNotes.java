package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.git.internal.GitPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a workspace must still know after a restart, and git cannot tell it. One file holds a
 * version line, then triples of kind, value and path, each ended by NUL; a character stands for one
 * byte.
 *
 * @param link the content of the worktree's {@code .git} file; empty in place
 * @param copied the files that we copied in
 * @param byProducts what commands left behind, with each file's size and time as they left it
 * @param ignored the files and folders that were ignored after a command, with when, in epoch
 *     milliseconds
 */
record WorkspaceNotes(
    String link, Set<GitPath> copied, Map<GitPath, String> byProducts, Map<GitPath, Long> ignored) {
  private static final String FILE = "workspace";
  private static final String HEADER = "muster workspace 1\n";
  private static final String END = "end\0\0\0";

  /** Refuses rather than guesses, since without the list a copied secret would be committed. */
  static WorkspaceNotes read(Path scratch) throws IOException {
    Path file = scratch.resolve(FILE);
    if (!Files.exists(file)) {
      throw new MusterException(
          file + " is missing; resume with the state folder that the run began with");
    }
    String text = Files.readString(file, ISO_8859_1);
    if (!text.startsWith(HEADER) || !text.endsWith(END)) {
      boolean newer = !text.startsWith(HEADER) && text.startsWith("muster workspace ");
      throw new MusterException(
          file + (newer ? " was written by a newer version of Muster" : " is damaged"));
    }
    String[] fields = text.substring(HEADER.length()).split("\0", -1);
    String link = "";
    Set<GitPath> copied = new HashSet<>();
    Map<GitPath, String> byProducts = new HashMap<>();
    Map<GitPath, Long> ignored = new HashMap<>();
    for (int i = 0; i + 2 < fields.length; i += 3) {
      switch (fields[i]) {
        case "link" -> link = fields[i + 1];
        case "copied" -> copied.add(new GitPath(fields[i + 2]));
        case "by-product" -> byProducts.put(new GitPath(fields[i + 2]), fields[i + 1]);
        case "ignored" ->
            ignored.put(
                new GitPath(fields[i + 2]),
                fields[i + 1].matches("\\d{1,18}")
                    ? Long.parseLong(fields[i + 1])
                    : Long.MAX_VALUE);
        case "end" -> {}
        default -> throw new MusterException(file + " is damaged");
      }
    }
    return new WorkspaceNotes(link, copied, byProducts, ignored);
  }

  /** When this file, or a folder above it, was last seen to be ignored. */
  Optional<Long> ignoredAt(GitPath path) {
    String raw = path.raw();
    return IntStream.rangeClosed(1, raw.length())
        .filter(end -> end == raw.length() || raw.charAt(end - 1) == '/')
        .mapToObj(end -> ignored.get(new GitPath(raw.substring(0, end))))
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder());
  }

  /** Durably, and all or nothing. */
  void write(Path scratch) throws IOException {
    StringBuilder text = new StringBuilder(HEADER).append("link\0").append(link).append("\0\0");
    copied.forEach(path -> text.append("copied\0\0").append(path.raw()).append('\0'));
    byProducts.forEach(
        (path, stamp) ->
            text.append("by-product\0").append(stamp).append('\0').append(path.raw()).append('\0'));
    ignored.forEach(
        (path, since) ->
            text.append("ignored\0").append(since).append('\0').append(path.raw()).append('\0'));
    AtomicFile.write(scratch.resolve(FILE), text.append(END).toString().getBytes(ISO_8859_1));
  }
}
