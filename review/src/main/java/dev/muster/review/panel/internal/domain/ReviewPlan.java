package dev.muster.review.panel.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.domain.ReviewLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    ReviewLimits limits,
    List<FileDiff> ranked,
    List<FileDiff> excluded,
    boolean large,
    List<ChangePart> withTools,
    List<ChangePart> withoutTools) {
  private static final Pattern SENSITIVE =
      Pattern.compile(
          "auth(?!ors?\\b)|login|passw|secret|credential|token|crypt|secur|permission|privilege|session|sandbox|sanitiz|payment|billing"
              + "|migrat|\\.sql$|\\.env\\b|dockerfile|\\.github/workflows/|\\.gitlab-ci|\\.gitattributes$");
  private static final Pattern SECONDARY =
      Pattern.compile(
          "(?:^|/)(?:tests?|specs?|__tests__|docs?|examples?)/|(?:^|/)test_|[._-](?:test|spec)\\.\\w+$|\\.(?:md|rst|adoc)$");

  /** What a file's heading adds to a prompt, beside its path. */
  private static final int HEADING = 60;

  public static ReviewPlan of(ParsedDiff diff, FileExclusions exclusions, ReviewLimits limits) {
    List<FileDiff> excluded = new ArrayList<>();
    List<FileDiff> wanted = new ArrayList<>();
    diff.files().forEach(file -> (exclusions.excludes(file) ? excluded : wanted).add(file));
    List<FileDiff> ranked = rank(wanted);
    boolean large = ranked.stream().mapToLong(FileDiff::size).sum() > limits.largeDiff();
    List<ChangePart> bySize = pack(ranked, limits, Integer.MAX_VALUE);
    return new ReviewPlan(
        limits,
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
  public Optional<String> reasonToSkip(String description) {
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
  public ReviewAggregator.Builder applyTo(ReviewAggregator.Builder aggregator) {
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

  ReviewLimits.ToolCalls toolCalls() {
    return large ? limits.largeTools() : limits.tools();
  }

  /** Sensitive code, other code, and then tests and docs; in each, the most changed lines first. */
  private static List<FileDiff> rank(List<FileDiff> files) {
    return files.stream()
        .sorted(Comparator.comparingInt(file -> -file.added() - file.removed()))
        .collect(Collectors.groupingBy(ReviewPlan::tier, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static int tier(FileDiff file) {
    String path = file.path().toLowerCase(Locale.ROOT);
    return SECONDARY.matcher(path).find() ? 2 : SENSITIVE.matcher(path).find() ? 0 : 1;
  }

  /** First fit, in order of rank. A file goes in whole or not at all. */
  private static List<ChangePart> pack(List<FileDiff> ranked, ReviewLimits limits, int mostFiles) {
    List<List<DiffSlice>> parts =
        Stream.<List<DiffSlice>>generate(ArrayList::new).limit(limits.parts()).toList();
    int[] room = IntStream.generate(limits::partSize).limit(limits.parts()).toArray();
    long roomInAll = (long) limits.partSize() * limits.parts();
    int named = 0;
    for (FileDiff file : ranked) {
      if (file.isOpaque() || file.size() + HEADING > roomInAll) {
        continue;
      }
      int heading = Math.min(HEADING + file.path().length(), limits.partSize() / 2);
      List<String> texts = file.numbered(limits.partSize() - heading);
      List<Integer> targets = partsFor(texts, heading, room);
      for (int i = 0; i < targets.size(); i++) {
        int target = targets.get(i);
        parts
            .get(target)
            .add(new DiffSlice(name(++named, file), file, i + 1, texts.size(), texts.get(i)));
        int used =
            parts.get(target).size() == mostFiles ? room[target] : heading + texts.get(i).length();
        room[target] -= used;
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
  private static List<Integer> partsFor(List<String> texts, int heading, int[] room) {
    List<Integer> targets = new ArrayList<>();
    for (int part = 0; part < room.length && targets.size() < texts.size(); part++) {
      if (heading + texts.get(targets.size()).length() <= room[part]) {
        targets.add(part);
      }
    }
    return targets.size() == texts.size() ? targets : List.of();
  }

  private static String name(int number, FileDiff file) {
    String own = RelativePaths.name(file.path()).replaceAll("[^A-Za-z0-9._-]", "_");
    return number + "-" + own.substring(0, Math.min(own.length(), 60)) + ".diff";
  }
}
