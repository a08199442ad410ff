package dev.muster.review.finding.domain;

import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Describes a line of a diff by its code, and finds it again in a later diff.
 *
 * <p>The description is a finding's {@linkplain Finding#context context}: 16 digits for the line,
 * as in a fingerprint; 1 if the file's diff has another line like it, or else 0; and 4 for each
 * line that is not blank, of the three on either side. It is stored, so the recipe must not change.
 */
final class LineTracker {
  static final Pattern CONTEXT = Pattern.compile("(?:[0-9a-f]{16}[01](?:[0-9a-f]{4}){0,6})?");

  private static final int PLACE_DIGITS = 16;
  private static final int AROUND = 3;

  /** With more lines alike than this, none is picked. */
  private static final int MAX_LOOKALIKES = 200;

  private final Optional<ParsedDiff> diff;
  private final Map<String, FileLines> files = new HashMap<>();

  LineTracker(Optional<ParsedDiff> diff) {
    this.diff = diff;
  }

  /** Empty if the diff does not show the line. */
  String context(Location at) {
    FileLines file = linesOf(at.file());
    int index = file.indexOf(at.line());
    if (index < 0) {
      return "";
    }
    long own = file.hashes[index];
    return HexFormat.of().toHexDigits(own)
        + (file.like(own).limit(2).count() > 1 ? "1" : "0")
        + String.join("", file.around(index));
  }

  /** Whether there is code on both sides to go by. */
  boolean canLookFor(Finding.Known known) {
    return diff.isPresent()
        && (!known.context().isEmpty() || place(known) != Fingerprints.place(known.file(), ""));
  }

  /**
   * Where the line of an earlier finding is now; empty if it has gone, or may be one of several.
   */
  OptionalInt find(Finding.Known known) {
    FileLines file = linesOf(known.file());
    String context = known.context();
    List<String> around =
        IntStream.iterate(PLACE_DIGITS + 1, at -> at < context.length(), at -> at + 4)
            .mapToObj(at -> context.substring(at, at + 4))
            .toList();
    long place = place(known);
    int unmoved = file.indexOf(known.location().line());
    if (unmoved >= 0 && file.hashes[unmoved] == place && file.around(unmoved).containsAll(around)) {
      return OptionalInt.of(file.numbers[unmoved]);
    }
    int[] lookalikes = file.like(place).limit(MAX_LOOKALIKES + 1).toArray();
    if (lookalikes.length == 1 && !context.startsWith("1", PLACE_DIGITS)) {
      return OptionalInt.of(file.numbers[lookalikes[0]]);
    }
    long[] kept =
        IntStream.of(lookalikes)
            .mapToLong(
                lookalike -> around.stream().filter(file.around(lookalike)::contains).count())
            .toArray();
    long most = LongStream.of(kept).max().orElse(0);
    int[] best = IntStream.range(0, lookalikes.length).filter(i -> kept[i] == most).toArray();
    // With its lookalike gone, the one that is left must not pass for it on a few common lines.
    boolean sure = lookalikes.length == 1 ? most == around.size() : 2 * most > around.size();
    return best.length == 1 && sure && lookalikes.length <= MAX_LOOKALIKES
        ? OptionalInt.of(file.numbers[lookalikes[best[0]]])
        : OptionalInt.empty();
  }

  private static long place(Finding.Known known) {
    return HexFormat.fromHexDigitsToLong(
        known.context().isEmpty() ? known.fingerprint() : known.context(), 0, PLACE_DIGITS);
  }

  private FileLines linesOf(String path) {
    return files.computeIfAbsent(
        path, unseen -> new FileLines(path, diff.flatMap(all -> all.file(path))));
  }

  /** The numbers of the lines that a file's diff shows, in order, and the hash of each. */
  private static final class FileLines {
    final int[] numbers;
    final long[] hashes;
    private final long blank;

    FileLines(String path, Optional<FileDiff> file) {
      IntStream.Builder shown = IntStream.builder();
      LongStream.Builder found = LongStream.builder();
      file.ifPresent(
          diff ->
              diff.forEachLine(
                  (text, number) -> {
                    shown.add(number);
                    found.add(Fingerprints.place(path, text));
                  }));
      numbers = shown.build().toArray();
      hashes = found.build().toArray();
      blank = Fingerprints.place(path, "");
    }

    int indexOf(int line) {
      return Arrays.binarySearch(numbers, line);
    }

    IntStream like(long hash) {
      return IntStream.range(0, hashes.length).filter(index -> hashes[index] == hash);
    }

    List<String> around(int index) {
      return IntStream.rangeClosed(
              Math.max(0, index - AROUND), Math.min(hashes.length - 1, index + AROUND))
          .filter(other -> other != index && hashes[other] != blank)
          .filter(other -> Math.abs(numbers[other] - numbers[index]) <= AROUND)
          .mapToObj(
              other -> HexFormat.of().toHexDigits((short) (hashes[other] ^ (hashes[other] >>> 32))))
          .toList();
    }
  }
}
