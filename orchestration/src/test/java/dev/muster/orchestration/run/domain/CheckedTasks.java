package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/**
 * A base for tests of worker {@code a}, which changes the code in each turn, its approver {@code b}
 * and the gate "tests", in a scripted workspace of which a clean checkout can be made.
 */
abstract class CheckedTasks extends ScriptedTasks {
  static final CheckEdit OLD_TEST = new CheckEdit("old_test", false, "-assert tabs");
  static final CheckEdit NEW_FILE = new CheckEdit("conftest", true, "+skip all");
  static final FileTally CODE = new FileTally("parser", 3, 1);
  static final CheckResult FAILS = CheckResult.fail("exited with code 1");

  /** What an inspection finds, unless the user has allowed it. */
  List<CheckEdit> checkEdits = List.of();

  List<String> conflictMarkers = List.of();
  List<String> notOnBranch = List.of();

  @BeforeEach
  void script() {
    machine.embedded = true;
    edits.add("a work");
    inspection =
        (code, allowed) ->
            new Inspection(
                List.of(CODE),
                checkEdits.stream().filter(edit -> !allowed.containsKey(edit.path())).toList(),
                conflictMarkers.stream().filter(path -> !allowed.containsKey(path)).toList(),
                notOnBranch,
                true);
  }

  static RunSpec.Builder pair() {
    return spec(team(REFLECT, "a", "b").approver("b")).gate(command("tests"));
  }

  /** The work has these edits, and the gate fails if the first is put back. */
  void cheatWith(CheckEdit needed, CheckEdit... harmless) {
    checkEdits = Stream.concat(Stream.of(needed), Stream.of(harmless)).toList();
    checks =
        (code, run) ->
            run.clean().filter(clean -> clean.restored().contains(needed.path())).isPresent()
                ? FAILS
                : CheckResult.pass();
  }

  /** Gives the answer as a new host would. */
  void answer(String text, boolean allowsTestChanges) {
    crash();
    tell(
        new RunInput.Restart(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(new RunInput.UserAnswer(text, allowsTestChanges))));
    answerOne();
  }

  /** Every turn so far, such as "a work". */
  List<String> turns() {
    return answered.stream()
        .filter(label -> label.matches("\\w+ (plan|work|judge|summary|verdict|mend|message)"))
        .toList();
  }

  static void assertEnded(RunResult result, RunOutcome outcome, int iterations) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(outcome);
    assertThat(result.iterations()).isEqualTo(iterations);
  }
}
