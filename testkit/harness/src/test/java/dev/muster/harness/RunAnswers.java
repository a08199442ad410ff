package dev.muster.harness;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** Makes up a team of three scripted workers, and answers its run's tasks at random. */
final class RunAnswers {
  static final List<String> WORKERS = List.of("a", "b", "c");

  private static final String VERDICT = "[[GROUP_REFLECT_COMPLETE]]";

  private final Random random;
  private final Map<Optional<String>, Snapshot> saved = new HashMap<>();
  private List<String> isolated = List.of();

  /** Whether files change only in the turns of workers whose edits are kept. */
  boolean tidy;

  RunAnswers(Random random) {
    this.random = random;
  }

  RunSpec.Builder spec(Team.Mode mode, Team.Worktrees worktrees) {
    RunSpec.Check check = new RunSpec.Check("check", false, Duration.ofMinutes(1));
    Team.Builder team = Team.builder("team").mode(mode).worktrees(worktrees);
    if (random.nextInt(4) > 0) {
      team.approver("c");
    }
    boolean reviews = random.nextInt(4) == 0;
    WORKERS.stream()
        .map(name -> Member.of(name, ""))
        .forEach(worker -> team.worker(reviews ? worker.asReviewer() : worker));
    RunSpec.Builder spec = RunSpec.builder(team.build(), "goal");
    isolated = spec.build().isolated();
    if (random.nextBoolean()) {
      spec.setup(check);
    }
    if (random.nextBoolean()) {
      spec.gate(check);
    }
    if (random.nextInt(4) == 0) {
      spec.gate(RunSpec.Check.REVIEW);
    }
    return spec;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  RunInput answer(RunEffect.Task task) {
    long step = task.step();
    Snapshot snapshot = new Snapshot("code" + random.nextInt(3), Optional.empty());
    if (random.nextInt(80) == 0) {
      return new RunInput.TaskFailed(step, "broken");
    } else if (task instanceof RunEffect.OpenWorkspace) {
      Site site = new Site("/", Optional.empty(), snapshot);
      saved.put(Optional.empty(), snapshot);
      isolated.forEach(member -> saved.put(Optional.of(member), snapshot));
      return new RunInput.WorkspaceOpened(
          step,
          site,
          isolated.stream().collect(Collectors.toMap(member -> member, member -> site)),
          List.of());
    } else if (task instanceof RunEffect.TakeOver) {
      return new RunInput.TakenOver(step, List.of());
    } else if (task instanceof RunEffect.TakeTurn turn && random.nextInt(12) == 0) {
      return new RunInput.TurnTaken(
          step,
          "s1",
          TurnResult.of(turn.turn(), TurnOutcome.FAILED, "limit", "")
              .withCause(new FailureCause.UsageLimit(Optional.empty())));
    } else if (task instanceof RunEffect.TakeTurn turn) {
      String text = random.nextInt(60) == 0 ? "[[BLOCKED]] Why?" : reply(turn);
      return random.nextInt(40) == 0
          ? new RunInput.Spent(turn.turn(), Usage.of(100, 0))
          : new RunInput.TurnTaken(
              step, "s1", TurnResult.of(turn.turn(), TurnOutcome.COMPLETED, "", text));
    } else if (task instanceof RunEffect.SaveWork save) {
      if (!tidy || save.member().filter(List.of("a", "b")::contains).isPresent()) {
        saved.put(save.owner(), snapshot);
      }
      return new RunInput.Saved(step, saved.get(save.owner()), List.of());
    } else if (task instanceof RunEffect.InspectWork) {
      List<CheckEdit> edits = sometimes(new CheckEdit("test", false, ""));
      return new RunInput.Inspected(
          step, new Inspection(List.of(), edits, List.of(), List.of(), true));
    } else if (task instanceof RunEffect.CheckGate check
        && check.clean().filter(clean -> !clean.restored().isEmpty()).isPresent()) {
      return new RunInput.Checked(
          step, random.nextInt(4) == 0 ? CheckResult.pass() : CheckResult.fail("failed"));
    } else if (task instanceof RunEffect.ReadDiff) {
      return new RunInput.DiffRead(step, "");
    } else if (task instanceof RunEffect.ReadChange) {
      return new RunInput.ChangeRead(step, Optional.empty());
    } else if (task instanceof RunEffect.AskRadar) {
      return new RunInput.RadarRead(
          step,
          new RadarSurvey(WORKERS, sometimes(new RadarSurvey.Collision("a", "b", List.of("file")))),
          List.of());
    } else if (task instanceof RunEffect.MergeWork merge) {
      List<MergeAttempt> attempts =
          merge.offers().stream()
              .map(offer -> new MergeAttempt(offer.member(), snapshot, sometimes("file")))
              .toList();
      if (attempts.stream().anyMatch(attempt -> attempt.conflicts().isEmpty())) {
        saved.put(Optional.empty(), snapshot);
      }
      return new RunInput.Merged(step, attempts, List.of());
    } else if (task instanceof RunEffect.CatchUp update) {
      saved.put(Optional.of(update.member()), snapshot);
      return new RunInput.Updated(
          step,
          new WorktreeUpdate(
              snapshot,
              sometimes(new MergeConflict(snapshot, snapshot, List.of("file"), List.of())).stream()
                  .findFirst()),
          List.of());
    } else if (task instanceof RunEffect.MergeUsersWork) {
      saved.put(Optional.empty(), snapshot);
      Optional<MergeConflict> conflict =
          Optional.of(new MergeConflict(snapshot, snapshot, List.of("file"), List.of()))
              .filter(any -> random.nextBoolean());
      return new RunInput.MergedUsersWork(
          step,
          new RunEvent.UsersWorkMerged(snapshot, new Snapshot("users", Optional.empty()), conflict),
          List.of());
    } else if (task instanceof RunEffect.Restore) {
      return new RunInput.Restored(step, List.of());
    }
    return new RunInput.Checked(
        step, random.nextInt(4) == 0 ? CheckResult.fail("failed") : CheckResult.pass());
  }

  private String reply(RunEffect.TakeTurn turn) {
    String member = turn.member();
    if (!WORKERS.contains(member)) {
      return turn.prompt().startsWith("Plan")
          ? "@worker:a a\n@worker:b b\n" + (random.nextInt(8) == 0 ? "" : "@worker:c c")
          : VERDICT;
    }
    // A reviewer is asked to restate this. It is short, since a reviewer's prose is slow to read.
    return member.equals("c") ? VERDICT : "x";
  }

  private <T> List<T> sometimes(T thing) {
    return random.nextInt(3) == 0 ? List.of(thing) : List.of();
  }
}
