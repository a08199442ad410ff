package dev.muster.convergence.collision.domain;

import static dev.muster.convergence.change.domain.FileChange.added;
import static dev.muster.convergence.change.domain.FileChange.deleted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Verdicts with no git. Each is asked both ways round. */
class ClassifierTest {
  private static final FileChange UNEDITED = FileChange.edited("f", "v1", "v1", List.of());

  @Test
  void editsClashIfTheyOverlapOrTouch() {
    assertThat(found(edit(at(20, 1, "a")), edit(at(20, 1, "b"))))
        .containsExactly("hot content f [20]");
    assertThat(found(edit(at(20, 1, "a")), edit(at(21, 1, "b"))))
        .containsExactly("hot content f [20-21]");
    assertThat(found(edit(at(20, 1, "a")), edit(at(22, 1, "b"))))
        .containsExactly("soft content f [20, 22]");
  }

  @Test
  void twoInsertionsAtOnePlaceClashAtTheLineAbove() {
    assertThat(found(edit(at(8, 0, "a")), edit(at(8, 0, "b"))))
        .containsExactly("hot content f [7]");
  }

  @Test
  void aClashGrowsThroughEveryHunkThatTouchesItAndLeavesOutTheRest() {
    assertThat(
            found(
                edit(at(1, 1, "a"), at(5, 2, "a"), at(9, 1, "a"), at(30, 1, "a")),
                edit(at(7, 2, "b"), at(20, 1, "b"), at(30, 1, "b"))))
        .containsExactly("hot content f [5-9, 30]");
  }

  @Test
  void theSameEditOnBothSidesIsSoft() {
    assertThat(found(edit(at(5, 1, "x")), edit(at(5, 1, "x"))))
        .containsExactly("soft identical f [5]");
    assertThat(found(edit(at(5, 1, "x")), edit(at(5, 1, "x"), at(9, 1, "b"))))
        .containsExactly("soft content f [5, 9]");
    assertThat(found(deleted("f", "v1"), deleted("f", "v1")))
        .containsExactly("soft identical f []");
    assertThat(found(added("f", "x"), added("f", "x"))).containsExactly("soft identical f []");
  }

  @Test
  void aSpotStaysWhileTheOtherSidesEditGrowsAroundIt() {
    FileChange small = edit(at(10, 1, "a"));
    for (Hunk around : List.of(at(10, 3, "b"), at(8, 3, "b"), at(8, 9, "b"))) {
      assertThat(verdict(changes(small), changes(edit(around))).files().get(0).spots())
          .containsExactly(small.hunks().get(0).before());
    }
  }

  @Test
  void whatCannotBeMergedByLinesIsHot() {
    assertThat(found(deleted("f", "v1"), edit(at(3, 1, "b"))))
        .containsExactly("hot delete-edit f [3]");
    assertThat(found(added("f", "a"), added("f", "b"))).containsExactly("hot add-add f []");
    assertThat(found(FileChange.edited("f", "v1", "a", List.of()), edit(at(3, 1, "b"))))
        .containsExactly("hot binary f []");
    assertThat(found(added("d/e", "a"), added("d/e/f/g", "b")))
        .containsExactly("hot file-folder d/e []");
  }

  @Test
  void differentFilesDoNotMeet() {
    assertThat(found(added("d/a", "x"), added("d/b", "x"))).isEmpty();
    assertThat(found(edit(at(1, 1, "a")), deleted("g", "v1"))).isEmpty();
  }

  @Test
  void aMovedFileIsFollowedAndNamedByItsNewPath() {
    assertThat(found(UNEDITED.movedTo("g"), edit(at(3, 1, "b"))))
        .containsExactly("soft content g [3]");
    assertThat(found(edit(at(3, 1, "a")).movedTo("g"), edit(at(3, 1, "b"))))
        .containsExactly("hot content g [3]");
    assertThat(found(edit(at(3, 1, "a")).movedTo("g"), edit(at(9, 1, "b")).movedTo("g")))
        .containsExactly("soft content g [3, 9]");
  }

  @Test
  void movesThatDisagreeAreHot() {
    assertThat(found(UNEDITED.movedTo("g"), UNEDITED.movedTo("h")))
        .containsExactly("hot rename f []", "hot rename g []", "hot rename h []");
    assertThat(found(UNEDITED.movedTo("g"), added("g", "b"))).containsExactly("hot add-add g []");
  }

  @Test
  void aUnionFileIsSoftOnlyIfBothSidesSaySo() {
    Changes union = changes(edit(at(3, 1, "a")), added("n", "a")).withUnionFiles(List.of("f", "n"));
    Changes other = changes(edit(at(3, 1, "b")), added("n", "b"));
    assertThat(verdict(union, other.withUnionFiles(union.unionFiles())).files())
        .hasSize(2)
        .noneMatch(Overlap::isHot);
    assertThat(verdict(union, other).files()).hasSize(2).allMatch(Overlap::isHot);
  }

  @Test
  void aUnionThatMovedWithItsFileDoesNotHoldInTheOtherDirection() {
    FileChange moved = edit(at(3, 1, "a")).movedTo("g");
    Changes other = changes(edit(at(3, 1, "b"))).withUnionFiles(List.of("f"));
    assertThat(verdict(changes(moved).withUnionFiles(List.of("g")), other).files())
        .noneMatch(Overlap::isHot);
    assertThat(
            verdict(
                    changes(moved, added(".gitattributes", "a")).withUnionFiles(List.of("g")),
                    other)
                .files())
        .singleElement()
        .matches(Overlap::isHot);
  }

  @Test
  void aFileThatStartedFromDifferentVersionsIsUnknown() {
    FileChange newer = FileChange.edited("f", "v2", "b", List.of(at(9, 1, "b")));
    assertThat(found(edit(at(3, 1, "a")), newer)).containsExactly("unknown content f []");
    assertThat(found(added("f", "a"), newer)).containsExactly("unknown add-add f []");
    assertThat(verdict(changes(added("f", "a")), changes(newer)).unknown())
        .contains("they started from different versions of f");
    assertThat(verdict(changes(added("f", "a")), changes(added("f", "b"))).unknown()).isEmpty();
  }

  @Test
  void ofSeveralFindingsForAPathTheLastOfTheMostSevereIsKept() {
    Overlap kept = Overlap.of("f", CollisionSeverity.HOT, "second");
    assertThat(
            PairVerdict.of(
                    List.of(
                        Overlap.of("f", CollisionSeverity.HOT, "first"),
                        kept,
                        Overlap.of("f", CollisionSeverity.SOFT, "third")))
                .files())
        .containsExactly(kept);
  }

  @Test
  void anUnknownFileAlwaysComesWithAReason() {
    assertThat(PairVerdict.of(List.of(Overlap.of("f", CollisionSeverity.UNKNOWN, "x"))).unknown())
        .contains("the changes to f cannot be compared");
  }

  @Test
  void aCollisionKnowsEachSessionsPeerAndNoStrangers() {
    Collision collision = new Collision("ann", "bob", List.of(), "", Instant.EPOCH, Instant.EPOCH);
    assertThat(collision.peerOf("ann")).isEqualTo("bob");
    assertThat(collision.peerOf("bob")).isEqualTo("ann");
    assertThatIllegalArgumentException().isThrownBy(() -> collision.peerOf("cy"));
  }

  private static Hunk at(int start, int removed, String text) {
    return new Hunk(start, removed, 1, removed + " from " + start, text);
  }

  private static FileChange edit(Hunk... hunks) {
    return FileChange.edited("f", "v1", List.of(hunks).toString(), List.of(hunks));
  }

  private static Changes changes(FileChange... files) {
    return Changes.of("base", Stream.of(files).toList());
  }

  private static PairVerdict verdict(Changes one, Changes other) {
    PairVerdict verdict = CollisionClassifier.classify(one, other);
    assertThat(CollisionClassifier.classify(other, one)).isEqualTo(verdict);
    return verdict;
  }

  private static List<String> found(FileChange one, FileChange other) {
    return verdict(changes(one), changes(other)).files().stream()
        .map(f -> f.severity().label() + " " + f.kind() + " " + f.path() + " " + f.ranges())
        .toList();
  }
}
