package dev.muster.convergence.radar.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.radar.domain.RadarReport.Neighbour;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NeighbourQueryTest {
  private static final Changes IDLE = Changes.of("base", List.of());

  @Test
  void aLineThatTheAskerWroteStandsForAllThatItReplaced() {
    // The asker's lines 10 and 11 took the place of the base's 10 to 14.
    Changes own = editing(new Hunk(10, 5, 2, "", ""));

    assertThat(clashing(own, editing(line(8)))).containsExactly(7, 8, 9);
    assertThat(clashing(own, editing(line(12)))).containsExactly(10, 11);
    assertThat(clashing(own, editing(line(15)))).containsExactly(10, 11, 12, 13);
    assertThat(clashing(own, editing(line(20)))).containsExactly(16, 17, 18);
  }

  @Test
  void eachOfTheAskersEditsShiftsTheNext() {
    Changes own = editing(new Hunk(1, 0, 3, "", ""), new Hunk(10, 5, 2, "", ""));

    assertThat(clashing(own, editing(line(12)))).containsExactly(13, 14);
    assertThat(clashing(own, editing(line(20)))).containsExactly(19, 20, 21);
  }

  @Test
  void aDeletionClashesWithEveryLineAndAMoveOrAUnionFileWithNone() {
    FileChange moved = FileChange.edited("f", "v1", "v1", List.of()).movedTo("g");

    assertThat(clashing(IDLE, Changes.of("base", List.of(FileChange.deleted("f", "v1")))))
        .hasSize(30);
    assertThat(clashing(IDLE, Changes.of("base", List.of(moved)))).isEmpty();
    assertThat(clashing(IDLE, editing(line(5)).withUnionFiles(List.of("f")))).isEmpty();
  }

  @Test
  void aNewFileAtThePathThatTheAskerMovedOneToIsFound() {
    FileChange moved = FileChange.edited("old", "v1", "v1", List.of()).movedTo("f");
    Changes added = Changes.of("base", List.of(FileChange.added("f", "x")));

    assertThat(near(Changes.of("base", List.of(moved)), added, 1))
        .containsExactly(new Neighbour("bob", List.of(), true));
  }

  private static Hunk line(int line) {
    return new Hunk(line, 1, 1, "", "");
  }

  private static Changes editing(Hunk... hunks) {
    return Changes.of("base", List.of(FileChange.edited("f", "v1", "v2", List.of(hunks))));
  }

  private static List<Integer> clashing(Changes own, Changes theirs) {
    return IntStream.rangeClosed(1, 30)
        .filter(line -> near(own, theirs, line).stream().anyMatch(Neighbour::certain))
        .boxed()
        .toList();
  }

  private static List<Neighbour> near(Changes own, Changes theirs, int line) {
    ScanResult scan =
        new ScanResult(Map.of("ann", own, "bob", theirs), Map.of(), Map.of(), Map.of(), Map.of());
    return new NeighbourQuery(scan, "ann", "f").near(Optional.of(new LineRange(line, line)));
  }
}
