package dev.muster.review.panel.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.domain.ReviewLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a change is shared out. Every reviewer is given the same files, so that votes can be
 * compared.
 *
 * @param ranked the files to review, those that matter most first
 * @param large whether reviewers with tools read the diffs for themselves
 * @param withTools the parts for reviewers with tools; at least one
 * @param withoutTools those for the others, which no number of files bounds
 */
public record ReviewPlan(
    List<FileDiff> ranked,
    List<FileDiff> excluded,
    boolean large,
    List<ChangePart> withTools,
    List<ChangePart> withoutTools) {
  /** What a file's heading adds to a prompt, beside its path. */
  private static final int HEADING = 60;

  public static ReviewPlan of(ParsedDiff diff, FileExclusions exclusions, ReviewLimits limits) {
    List<FileDiff> excluded = new ArrayList<>();
    List<FileDiff> wanted = new ArrayList<>();
    diff.files().forEach(file -> (exclusions.excludes(file) ? excluded : wanted).add(file));
    List<FileDiff> ranked = FileKinds.rank(wanted);
    boolean large = ranked.stream().mapToLong(FileDiff::size).sum() > limits.largeDiff();
    List<ChangePart> bySize = pack(ranked, limits, Integer.MAX_VALUE);
    return new ReviewPlan(
        ranked,
        List.copyOf(excluded),
        large,
        large ? pack(ranked, limits, limits.partFiles()) : bySize,
        bySize);
  }

  public int files() {
    return ranked.size() + excluded.size();
  }

  /** Why no reviewer need start, if so. */
  public Optional<String> nothingToShow(String description) {
    if (!withoutTools.get(0).slices().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        files() == 0
            ? "the diff is empty: there is nothing to review in " + description
            : ranked.isEmpty()
                ? "every changed file is excluded, so nothing was reviewed"
                : "no changed file can be shown to a reviewer");
  }

  /** Tells an aggregator what is left out, and why. */
  public ReviewAggregator.Builder tell(ReviewAggregator.Builder aggregator) {
    List<String> opaque = ranked.stream().filter(FileDiff::isOpaque).map(FileDiff::path).toList();
    if (!opaque.isEmpty()) {
      aggregator.notice(
          "there is no text to show of "
              + Excerpts.some(opaque)
              + ", as with a binary file or another repository; check each yourself, and then exclude it");
    }
    return aggregator.excluded(excluded.stream().map(FileDiff::path).toList());
  }

  public List<ChangePart> parts(boolean tools) {
    return tools ? withTools : withoutTools;
  }

  /** First fit, in order of rank. A file goes in whole or not at all. */
  private static List<ChangePart> pack(List<FileDiff> ranked, ReviewLimits limits, int mostFiles) {
    List<List<ChangePart.Slice>> parts =
        Stream.<List<ChangePart.Slice>>generate(ArrayList::new).limit(limits.parts()).toList();
    int[] room = IntStream.generate(limits::partSize).limit(limits.parts()).toArray();
    long roomInAll = (long) limits.partSize() * limits.parts();
    int named = 0;
    for (FileDiff file : ranked) {
      if (file.isOpaque() || file.size() + HEADING > roomInAll) {
        continue;
      }
      int heading = Math.min(HEADING + file.path().length(), limits.partSize() / 2);
      List<String> texts = file.numbered(limits.partSize() - heading);
      List<Integer> homes = homes(texts, heading, room);
      for (int i = 0; i < homes.size(); i++) {
        int home = homes.get(i);
        parts
            .get(home)
            .add(
                new ChangePart.Slice(name(++named, file), file, i + 1, texts.size(), texts.get(i)));
        int used =
            parts.get(home).size() == mostFiles ? room[home] : heading + texts.get(i).length();
        room[home] -= used;
        roomInAll -= used;
      }
    }
    List<ChangePart> filled =
        parts.stream()
            .filter(slices -> !slices.isEmpty())
            .map(slices -> new ChangePart(List.copyOf(slices)))
            .toList();
    return filled.isEmpty() ? List.of(new ChangePart(List.of())) : filled;
  }

  /** A part for each slice, each later than the one before; none unless all have one. */
  private static List<Integer> homes(List<String> texts, int heading, int[] room) {
    List<Integer> homes = new ArrayList<>();
    for (int part = 0; part < room.length && homes.size() < texts.size(); part++) {
      if (heading + texts.get(homes.size()).length() <= room[part]) {
        homes.add(part);
      }
    }
    return homes.size() == texts.size() ? homes : List.of();
  }

  private static String name(int number, FileDiff file) {
    String own =
        file.path().substring(file.path().lastIndexOf('/') + 1).replaceAll("[^A-Za-z0-9._-]", "_");
    return number + "-" + own.substring(0, Math.min(own.length(), 60)) + ".diff";
  }
}
