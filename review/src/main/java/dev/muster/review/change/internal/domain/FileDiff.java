package dev.muster.review.change.internal.domain;

import dev.muster.core.machine.internal.Preconditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What a diff does to one file. Immutable. Line numbers are those after the change, or those before
 * it for a deleted file.
 *
 * @param path from the repository's root, with forward slashes. A renamed file has its new one.
 * @param isOpaque whether the diff lacks the text that changed: it says only that the file differs,
 *     or shows a pointer to content that is kept elsewhere, as for a submodule or Git LFS
 * @param notes the lines of git's header that tell of a mode, a rename or a copy
 * @param added how many lines were added
 * @param size the characters in its hunks
 */
public record FileDiff(
    String path,
    Kind kind,
    boolean isOpaque,
    List<String> notes,
    List<DiffHunk> hunks,
    int added,
    int removed,
    int size) {
  /** What became of the file. */
  public enum Kind {
    ADDED,
    MODIFIED,
    RENAMED,
    DELETED
  }

  /** Lines of a file, from 1, inclusive. */
  public record Range(int start, int end) {}

  /** Files with no text that do not run either. An archive or a library is not one of them. */
  private static final Pattern MEDIA =
      Pattern.compile(
          "(?i)\\.(?:png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|pdf|woff2?|ttf|otf|eot|mp3|wav|ogg|flac|m4a|mp4|mov|webm|ds_store)$");

  /** The path that it was renamed or copied from; otherwise its own. */
  public String oldPath() {
    return notes.stream()
        .filter(note -> note.startsWith("rename from ") || note.startsWith("copy from "))
        .map(note -> DiffPaths.unquote(note.substring(note.indexOf(" from ") + " from ".length())))
        .findFirst()
        .orElse(path);
  }

  /**
   * Whether it is opaque and that hides no code: it is deleted, or this path is a picture's or the
   * like.
   */
  public boolean needsNoText(String name) {
    return isOpaque && (isDeleted() || MEDIA.matcher(name).find());
  }

  /** The part of a range inside the one hunk that holds most of it; empty if none holds any. */
  public Optional<Range> clamp(Range range) {
    Range best = null;
    for (DiffHunk hunk : hunks) {
      int start = Math.max(range.start(), hunk.first(isDeleted()));
      int end = Math.min(range.end(), hunk.last(isDeleted()));
      if (start <= end && (best == null || end - start > best.end() - best.start())) {
        best = new Range(start, end);
      }
    }
    return Optional.ofNullable(best);
  }

  /** Their numbers after the change. */
  public IntStream addedLines() {
    return hunks.stream()
        .flatMap(hunk -> hunk.lines(false))
        .filter(line -> line.sign() == '+')
        .mapToInt(DiffHunk.Line::number);
  }

  /** Gives each line that a hunk shows, with its number, in order. */
  public void forEachLine(ObjIntConsumer<String> action) {
    hunks.stream()
        .flatMap(hunk -> hunk.lines(isDeleted()))
        .filter(DiffHunk.Line::isOnThisSide)
        .forEach(line -> action.accept(line.text(), line.number()));
  }

  /** The text of a line; empty if no hunk shows it. */
  public Optional<String> line(int number) {
    return hunks.stream()
        .filter(hunk -> hunk.first(isDeleted()) <= number && number <= hunk.last(isDeleted()))
        .findFirst()
        .map(hunk -> hunk.line(number, isDeleted()));
  }

  /**
   * The hunks with each line after its number, which spares a model the counting.
   *
   * @param limit the most characters in a slice, at least 2. Only a longer line is cut in two.
   * @return one slice or more
   */
  public List<String> numbered(int limit) {
    Preconditions.atLeast(2, "the size of a slice", limit);
    List<String> slices = new ArrayList<>();
    StringBuilder slice = new StringBuilder();
    Consumer<String> add =
        raw -> {
          // Some agents' programs end a prompt there.
          String line = raw.replace('\0', '\u2400');
          if (!slice.isEmpty() && slice.length() + line.length() > limit) {
            slices.add(slice.toString());
            slice.setLength(0);
          }
          int at = 0;
          while (line.length() - at > limit) {
            int end = at + limit - (Character.isLowSurrogate(line.charAt(at + limit)) ? 1 : 0);
            slices.add(line.substring(at, end));
            at = end;
          }
          slice.append(line, at, line.length());
        };
    notes.forEach(note -> add.accept(note + "\n"));
    hunks.forEach(hunk -> hunk.numbered(isDeleted(), add));
    slices.add(slice.toString());
    return List.copyOf(slices);
  }

  private boolean isDeleted() {
    return kind == Kind.DELETED;
  }

  @Override
  public String toString() {
    return path + " +" + added + " -" + removed;
  }

  /** What the parser has read of one file. */
  static final class Builder {
    final List<String> notes = new ArrayList<>();
    final List<DiffHunk> hunks = new ArrayList<>();
    String path = "";
    Kind kind = Kind.MODIFIED;
    boolean opaque;
    int added;
    int removed;
    int size;

    /** Takes in a later entry for the same path, as when a file became a link. */
    Builder merge(Builder later) {
      notes.addAll(later.notes);
      hunks.addAll(later.hunks);
      if (kind == Kind.DELETED) {
        kind = Kind.MODIFIED;
      } else if (later.kind == Kind.DELETED) {
        kind = later.kind;
      }
      opaque |= later.opaque;
      added += later.added;
      removed += later.removed;
      size += later.size;
      return this;
    }

    FileDiff build() {
      return new FileDiff(
          path, kind, opaque, List.copyOf(notes), List.copyOf(hunks), added, removed, size);
    }
  }
}
