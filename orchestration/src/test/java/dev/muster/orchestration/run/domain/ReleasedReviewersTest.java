package dev.muster.orchestration.run.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Recorded;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.finding.domain.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The sample is what the first release recorded for two isolated reviewers with these scripted
 * answers. Temporal replays a run only if it gives the same kinds of event again.
 */
class ReleasedReviewersTest extends ScriptedTasks {
  private static final String DIFF = "--- a/db.py\n+++ b/db.py\n@@ -1 +1 @@\n-old\n+new\n";
  private static final List<RunEvent> RECORDED =
      Recorded.read("run-reviewers-v1.tsv")
          .lines()
          .map(line -> line.split("\t", 2))
          .map(line -> new RunFormat().event(new Journal.Event(line[0], 1, Instant.EPOCH, line[1])))
          .toList();

  @BeforeEach
  void begin() {
    patch = Optional.of(new Patch("main", "abc123", DIFF, true));
    reply("a work", said("It looks fine."));
    reply("b work", said("NO_FINDINGS"));
    start(((RunEvent.RunStarted) RECORDED.get(0)).spec());
  }

  @ParameterizedTest
  @ValueSource(strings = {DIFF, ""})
  void itIsDecidedAsItWasThen(String diff) {
    patch = Optional.of(new Patch("main", "abc123", diff, true));

    assertThat(finish().teamReview().orElseThrow().verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(machine.events.stream().map(event -> event.getClass().getSimpleName()))
        .containsExactlyElementsOf(
            RECORDED.stream().map(event -> event.getClass().getSimpleName()).toList());
  }

  @Test
  void aLongDiffOfWhichItShowedOnlyTheStartIsNotApproved() {
    patch = Optional.of(new Patch("main", "abc123", DIFF.strip() + "w".repeat(60_000), true));
    reply("a work", said("NO_FINDINGS"));

    assertThat(finish().teamReview().orElseThrow().reason()).contains("only the start");
  }

  static IntStream places() {
    return IntStream.range(1, RECORDED.size());
  }

  @ParameterizedTest
  @MethodSource("places")
  void itResumesFromAnyEvent(int events) {
    machine.events.clear();
    machine.events.addAll(RECORDED.subList(0, events));
    crash();
    tell(new RunInput.Restart());

    RunResult result = finish();

    assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(result.teamReview().orElseThrow().okCount()).isEqualTo(1);
  }
}
