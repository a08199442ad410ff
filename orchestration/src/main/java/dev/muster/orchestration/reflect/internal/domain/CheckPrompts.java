package dev.muster.orchestration.reflect.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckEvidence.Status;
import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.reflect.internal.domain.CheckRound.Outcome;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parts of one member's prompt that say what the checks showed, less what it has seen. */
final class CheckPrompts {
  private static final int MOST_FILES = 50;

  private final CycleState state;
  private final TeamPrompts prompts;

  /** The checks as they stood at the member's last prompt that showed any. */
  private final Optional<CheckRound> seen;

  CheckPrompts(CycleState state, TeamPrompts prompts, MemberMemory memory) {
    this.state = state;
    this.prompts = prompts;
    seen =
        memory.historyAt(Purpose.PLAN, Purpose.WORK, Purpose.JUDGE, Purpose.MEND).stream()
            .map(iteration -> new CheckRound(state, iteration))
            .filter(round -> !round.isEmpty())
            .reduce((earlier, later) -> later);
  }

  /** For a member that is to plan or to work. Empty if there is nothing new to say. */
  String checks(boolean mayEdit) {
    return Optional.of(state.checks())
        .filter(round -> !round.isEmpty())
        .or(state::lastChecks)
        .map(round -> checks(round, mayEdit))
        .orElse("");
  }

  private String checks(CheckRound round, boolean mayEdit) {
    List<Outcome> outcomes =
        round.outcomes().stream()
            .filter(one -> !(one.evidence().passed() && wasSeen(one)))
            .toList();
    if (outcomes.isEmpty() && round.inspection().conflictMarkers().isEmpty()) {
      return "";
    }
    return prompts
        .template("checks")
        .with("first", seen.isEmpty())
        .with("proof", state.requiresProof())
        .with("clean", state.requiresProof() && !state.spec().inPlace())
        .with("mayChangeTests", state.allowsAllEdits())
        .with("results", outcomes.stream().map(one -> checkResult(one, round)))
        .with("beforeWork", beforeWork(round, outcomes))
        .with("undo", mayEdit && outcomes.stream().anyMatch(one -> !one.editsToAllow().isEmpty()))
        .with("conflictMarkers", paths(round.inspection().conflictMarkers().stream()))
        .fill();
  }

  /** For a member that is to give a verdict on the work, or to sum it up. */
  String evidence() {
    CheckRound round = state.checks();
    if (round.isEmpty()) {
      return "";
    }
    List<Outcome> outcomes = round.outcomes();
    return prompts
        .template("evidence")
        .with("files", files(round.inspection().files()))
        .with("results", outcomes.stream().map(one -> checkResult(one, round)))
        .with("followUp", state.followUp().map(asked -> Quotes.block(asked.instruction(), 4000)))
        .with("unchanged", state.followUpChangedNothing())
        .with("noChecks", state.spec().gates().isEmpty())
        .with("beforeWork", beforeWork(round, outcomes))
        .with("changedChecks", paths(round.evidence().changedChecks().stream()))
        .with("allowedEdits", paths(state.allowedEdits().keySet().stream()))
        .with("mayChangeTests", state.allowsAllEdits())
        .with("conflictMarkers", paths(round.inspection().conflictMarkers().stream()))
        .fill();
  }

  /** The gates that wait for the judge's yes. */
  Stream<String> stillToRun() {
    return state.spec().gates().stream()
        .skip(state.checks().inWorkspace().size())
        .map(RunSpec.Check::label);
  }

  private static String files(List<FileTally> files) {
    String stat =
        files.stream()
            .limit(MOST_FILES)
            .map(
                file ->
                    Excerpts.line(file.path(), 200) + " +" + file.added() + " -" + file.removed())
            .collect(joining("\n"));
    String more = files.size() > MOST_FILES ? "\nand " + (files.size() - MOST_FILES) + " more" : "";
    return files.isEmpty() ? "" : Quotes.block(stat + more);
  }

  private String checkResult(Outcome outcome, CheckRound round) {
    CheckEvidence check = outcome.evidence();
    Status status = check.status();
    boolean sameOutput = wasSeen(outcome);
    String output = outcome.deciding().output();
    return prompts
        .template("check-result")
        .with("iteration", round.iteration() == 0 ? "" : String.valueOf(round.iteration()))
        .with("gate", Quotes.inline(check.name()))
        .with("passed", check.passed())
        .with("clean", check.onCleanCheckout() && round.isProven())
        .with("summary", Quotes.inline(check.summary()))
        .with("onlyInWorkspace", status == Status.FAILED_ON_CLEAN_CHECKOUT)
        .with("lacking", paths(round.inspection().notOnBranch().stream()))
        .with("edits", paths(outcome.editsToAllow().stream().map(CheckEdit::path)))
        .with("flaky", status == Status.FLAKY)
        .with("timedOut", status == Status.TIMED_OUT)
        .with("missing", status == Status.MISSING)
        .with("setupFailed", status == Status.SETUP_FAILED)
        .with("sameOutput", sameOutput && !output.isBlank())
        .with("output", sameOutput || output.isBlank() ? "" : Quotes.block(output))
        .fill();
  }

  private boolean wasSeen(Outcome outcome) {
    return seen.stream()
        .flatMap(round -> round.outcomes().stream())
        .anyMatch(
            before ->
                before.evidence().name().equals(outcome.evidence().name())
                    && before.evidence().passed() == outcome.evidence().passed()
                    && (outcome.evidence().passed()
                        || before.deciding().output().equals(outcome.deciding().output())));
  }

  /** Said once of every check, and then only beside a new failure, which it helps to explain. */
  private String beforeWork(CheckRound round, List<Outcome> outcomes) {
    return Quotes.list(
        outcomes.stream()
            .filter(one -> round.iteration() > 0)
            .filter(one -> seen.isEmpty() || !(one.evidence().passed() || wasSeen(one)))
            .map(
                one ->
                    prompts
                        .template("check-before")
                        .with("gate", Quotes.inline(one.evidence().name()))
                        .with("passed", !one.evidence().failedBeforeWork())
                        .fill()));
  }

  private static String paths(Stream<String> paths) {
    return Quotes.inline(Excerpts.line(paths.collect(joining(", ")), 2000));
  }
}
