package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.BLOCKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a host goes on with a blocked run. Every member is scripted. */
class AnswerTest extends GitRuns {
  private static final String QUESTION = "Which currency do the prices have?";
  private static final RunOptions PLAIN = RunOptions.defaults();
  private static final RunOptions ALLOWING = RunOptions.builder().allowTestChanges(true).build();

  private final Journal journal = Journal.inMemory();
  private Muster muster;

  @BeforeEach
  void open() {
    muster = host();
  }

  @AfterEach
  void close() {
    muster.close();
    journal.close();
  }

  private Muster host() {
    return builder(user.root()).sharedJournal(journal).noCheckpoints().build();
  }

  private RunResult ask() {
    scripted.plays("implementer", Script.says(QUESTION + "\n" + BLOCKED), shell("echo 3 > menu"));
    return blocked(start(muster));
  }

  /** The implementer changes the price, and a file without whose change the check fails. */
  private void expectIn(String file) {
    user.write("price", "2\n").write(file, "2\n").commit("Check the price");
    // The files are not named, since that alone could make them part of the check.
    options.gate(Gate.command("! git grep -q 2"));
    implementerRuns("echo 3 > price; echo 3 > " + file);
  }

  private static RunResult blocked(Run run) {
    RunResult result = run.await();
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.BLOCKED);
    return result;
  }

  private static RunResult completed(Run run) {
    RunResult result = run.await();
    assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
    return result;
  }

  private List<RunEvent> events(RunResult result) {
    return muster.log(result.run()).orElseThrow().events().join();
  }

  @Test
  void aBlockedRunHoldsNothingAndAnotherHostAnswersIt() {
    RunResult blocked = ask();

    assertThat(blocked.question()).contains(QUESTION);
    assertThat(scripted.agent().openSessions()).isZero();
    assertThat(muster.running(blocked.run())).isEmpty();
    assertThat(muster.clean().kept()).hasSize(1);
    try (Muster other = host()) {
      RunResult result = completed(other.goOn(blocked.run(), "Use euros.", PLAIN));

      assertThat(result.question()).isEmpty();
      assertThat(user.files(branch(result))).contains("menu");
      assertThat(scripted.prompts("implementer").get(1)).contains("Use euros.");
    }
  }

  @Test
  void aBlockedRunInPlaceLetsGoOfTheCheckout() {
    options.inPlace(true);
    RunResult blocked = ask();

    completed(start(muster));

    completed(muster.goOn(blocked.run(), "Use euros.", PLAIN));
  }

  @Test
  void aPlainResumeGivesTheStoredResultAndStoresNothing() {
    RunResult blocked = ask();
    List<RunEvent> before = events(blocked);

    assertThat(muster.resume(blocked.run()).await()).isEqualTo(blocked);

    assertThat(events(blocked)).isEqualTo(before);
  }

  @Test
  void anAnswerThatCannotBeTakenChangesNothing() {
    RunResult blocked = ask();
    List<RunEvent> before = events(blocked);

    assertThatThrownBy(() -> muster.goOn(blocked.run(), " ", PLAIN))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("the instruction is blank");
    assertThatThrownBy(() -> muster.goOn(blocked.run(), "euros ".repeat(5000), PLAIN))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("20");
    assertThat(events(blocked)).isEqualTo(before);

    RunResult result = completed(muster.goOn(blocked.run(), "Use euros.", PLAIN));
    assertThat(muster.resume(blocked.run(), ALLOWING).await()).isEqualTo(result);
    completed(muster.goOn(blocked.run(), "No, pounds.", PLAIN));
    assertThat(events(blocked)).filteredOn(RunEvent.UserAnswered.class::isInstance).hasSize(1);
  }

  @Test
  void onlyTheOptionAllowsEditsToACheck() {
    expectIn("tests/expected");
    String run = blocked(start(muster)).run();

    RunResult again = blocked(muster.goOn(run, "Yes, I allow them.", PLAIN));
    assertThat(again.evidence().editsToAllow())
        .extracting(CheckEdit::path)
        .containsExactly("tests/expected");

    RunResult result = completed(muster.resume(run, ALLOWING));
    assertThat(result.evidence().changedChecks()).containsExactly("tests/expected");
  }

  @Test
  void editsThatWereAllowedBeforehandCostNoTurn() {
    expectIn("tests/expected");
    options.allowTestChanges(true);

    assertThat(completed(start(muster)).turns()).hasSize(4);
  }

  @Test
  void aHostSaysWhichPathsAreChecks() {
    expectIn("golden.txt");
    options.checkPath("*.txt");

    assertThat(blocked(start(muster)).evidence().changedChecks()).containsExactly("golden.txt");
  }
}
