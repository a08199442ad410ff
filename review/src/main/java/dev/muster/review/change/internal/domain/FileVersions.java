package dev.muster.review.change.internal.domain;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * On which side of its diff a file stands, and what the other side is.
 *
 * @param applied whether it is the side after the change
 * @param otherVersion by path, the text; empty where that side has no file
 */
public record FileVersions(boolean applied, Map<String, Optional<String>> otherVersion) {
  /**
   * Empty if the file fits neither side, at the lines that the diff says.
   *
   * @param folder gives a path's text; empty if there is no such file
   */
  public static Optional<FileVersions> of(
      FileDiff file, Function<String, Optional<String>> folder) {
    if (file.isOpaque()) {
      return Optional.empty();
    }
    Optional<FileVersions> applied = from(file, true, folder);
    Optional<FileVersions> unapplied = from(file, false, folder);
    // Lines that are added at a file's end leave the old side fitting too, and removed ones the
    // new.
    return file.added() >= file.removed()
        ? applied.or(() -> unapplied)
        : unapplied.or(() -> applied);
  }

  private static Optional<FileVersions> from(
      FileDiff file, boolean applied, Function<String, Optional<String>> folder) {
    String here = applied ? file.path() : file.oldPath();
    String there = applied ? file.oldPath() : file.path();
    boolean isCopy = file.kind() == FileDiff.Kind.ADDED && !here.equals(there);
    boolean absentHere =
        !isCopy && file.kind() == (applied ? FileDiff.Kind.DELETED : FileDiff.Kind.ADDED);
    boolean absentThere = file.kind() == (applied ? FileDiff.Kind.ADDED : FileDiff.Kind.DELETED);
    Optional<String> text = folder.apply(here);
    if (text.isPresent() == absentHere) {
      return Optional.empty();
    }
    return convert(text.orElse(""), file.hunks(), !applied)
        .map(
            other -> {
              Map<String, Optional<String>> side = new LinkedHashMap<>();
              if (applied || !isCopy) {
                side.put(here, Optional.empty());
              }
              if (!absentThere) {
                side.put(there, Optional.of(other));
              }
              return new FileVersions(applied, side);
            });
  }

  private static Optional<String> convert(String text, List<DiffHunk> hunks, boolean fromOld) {
    List<String> lines = new ArrayList<>(List.of(text.split("\r?\n", -1)));
    if (lines.get(lines.size() - 1).isEmpty()) {
      lines.remove(lines.size() - 1);
    }
    List<String> result = new ArrayList<>();
    int done = 0;
    for (DiffHunk hunk : hunks) {
      List<String> expected = hunk.texts(fromOld);
      // A side with no lines is numbered by the line before it.
      int start = hunk.first(fromOld) - (expected.isEmpty() ? 0 : 1);
      if (start < done
          || start > lines.size() - expected.size()
          || !lines.subList(start, start + expected.size()).equals(expected)) {
        return Optional.empty();
      }
      result.addAll(lines.subList(done, start));
      result.addAll(hunk.texts(!fromOld));
      done = start + expected.size();
    }
    result.addAll(lines.subList(done, lines.size()));
    String lineBreak = text.contains("\r\n") ? "\r\n" : "\n";
    return Optional.of(result.isEmpty() ? "" : String.join(lineBreak, result) + lineBreak);
  }
}
