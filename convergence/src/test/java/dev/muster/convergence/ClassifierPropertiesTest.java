package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class ClassifierPropertiesTest {
  private static final int LINES = 14;
  private static final List<String> PATHS = List.of("a", "b", "c", "a/x", "d");

  /** No line is repeated, so there is only one way to diff the texts. */
  @Property(tries = 400, seed = "11")
  void itAgreesWithGitMergeFile(@ForAll("hunks") List<Hunk> a, @ForAll("hunks") List<Hunk> b)
      throws IOException {
    TestWorktree folder = new TestWorktree(Files.createTempDirectory("muster-merge-"));
    try {
      folder.write("base", apply(List.of())).write("a", apply(a)).write("b", apply(b));
      TestWorktree.Run merge = folder.attempt("merge-file", "-p", "a", "base", "b");
      assertThat(merge.exit()).isBetween(0, LINES);
      Statistics.collect(merge.exit() > 0);
      Statistics.coverage(
          seen ->
              List.of(true, false).forEach(hot -> seen.check(hot).percentage(share -> share > 25)));
      assertThat(CollisionClassifier.classify(edit(a), edit(b)).files())
          .singleElement()
          .extracting(Overlap::isHot)
          .as(merge.output())
          .isEqualTo(merge.exit() > 0);
    } finally {
      folder.delete("");
    }
  }

  @Property(tries = 3000, seed = "12")
  void itIsSymmetric(@ForAll("changes") Changes a, @ForAll("changes") Changes b) {
    assertThat(CollisionClassifier.classify(a, b)).isEqualTo(CollisionClassifier.classify(b, a));
  }

  @Property(tries = 300, seed = "13")
  void nothingClashesWithItself(@ForAll("hunks") List<Hunk> hunks) {
    assertThat(CollisionClassifier.classify(edit(hunks), edit(hunks)).files())
        .noneMatch(Overlap::isHot);
  }

  @Example
  void differentStartsAreUnknown() {
    List<Hunk> hunks = List.of(new Hunk(1, 1, 1, "x", "y"));
    PairVerdict verdict =
        CollisionClassifier.classify(
            edit(hunks),
            Changes.of("newer", List.of(FileChange.edited("f", "other", "new", hunks))));
    assertThat(verdict.files())
        .extracting(Overlap::severity)
        .containsExactly(CollisionSeverity.UNKNOWN);
    assertThat(verdict.unknown()).contains("they started from different versions of f");
  }

  @Example
  void hunksThatMakeNoSenseAreRefused() {
    assertThatThrownBy(() -> new Hunk(0, 1, 1, "", "")).hasMessageContaining("line 1 or later");
    assertThatThrownBy(() -> edit(List.of(new Hunk(5, 1, 1, "", ""), new Hunk(2, 1, 1, "", ""))))
        .hasMessageContaining("out of order");
  }

  @Provide
  Arbitrary<List<Hunk>> hunks() {
    return Arbitraries.randomValue(ClassifierPropertiesTest::drawHunks);
  }

  @Provide
  Arbitrary<Changes> changes() {
    return Arbitraries.randomValue(
        random -> {
          List<String> free = new ArrayList<>(PATHS);
          Collections.shuffle(free, random);
          List<FileChange> files = new ArrayList<>();
          while (free.size() > 1) {
            String path = free.remove(0);
            String before = random.nextInt(8) == 0 ? "other" : "base";
            List<Hunk> hunks = drawHunks(random);
            files.add(
                switch (random.nextInt(6)) {
                  case 0 -> FileChange.added(path, "v" + random.nextInt(2));
                  case 1 -> FileChange.deleted(path, before);
                  case 2 -> FileChange.edited(path, before, "v" + random.nextInt(2), List.of());
                  case 3 ->
                      FileChange.edited(path, before, apply(hunks), hunks).movedTo(free.remove(0));
                  default -> FileChange.edited(path, before, apply(hunks), hunks);
                });
          }
          return Changes.of("base", files);
        });
  }

  private static List<Hunk> drawHunks(Random random) {
    List<Hunk> hunks = new ArrayList<>();
    for (int start = 1 + random.nextInt(LINES + 1); start <= LINES + 1; ) {
      int removed = Math.min(random.nextInt(3), LINES + 1 - start);
      int added = removed == 0 ? 1 + random.nextInt(2) : random.nextInt(3);
      hunks.add(
          new Hunk(
              start,
              removed,
              added,
              "at " + start + " for " + removed,
              TestWorktree.lines("at " + start + " way " + random.nextInt(2), added)));
      start += removed + 1 + random.nextInt(12);
    }
    return hunks;
  }

  private static Changes edit(List<Hunk> hunks) {
    return Changes.of("base", List.of(FileChange.edited("f", "base", hunks.toString(), hunks)));
  }

  private static String apply(List<Hunk> hunks) {
    List<String> lines =
        new ArrayList<>(
            TestWorktree.lines("base", LINES).lines().map(line -> line + "\n").toList());
    for (int i = hunks.size() - 1; i >= 0; i--) {
      Hunk hunk = hunks.get(i);
      lines.subList(hunk.start() - 1, hunk.end() - 1).clear();
      lines.add(hunk.start() - 1, hunk.after());
    }
    return String.join("", lines);
  }
}
