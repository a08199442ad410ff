package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.BLOCKED;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.assign;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.Inspection;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Cuts a run's events at every place, and goes on from there. A task's answer follows from the
 * events alone: worker {@code a} writes the next of a list of contents in each turn that counts,
 * and the gate goes by the content's name. Whenever the run is blocked, its user answers or allows.
 */
class AnyPrefixTest {
  private static final RunInput.UserAnswer ALLOW = new RunInput.UserAnswer("", true);

  private List<String> contents = List.of();

  @ParameterizedTest
  @CsvSource({
    "REFLECT, SHARED, broken ignored rejected doubted, COMPLETED",
    "REFLECT, SHARED, asks, COMPLETED",
    "REFLECT, FULLY_ISOLATED, cheat cheat, COMPLETED",
    "REFLECT, ORCHESTRATOR_ISOLATED, flaky flaky flaky, STALLED",
    "BROADCAST, FULLY_ISOLATED, ignored asks, COMPLETED",
    "SEQUENTIAL, SHARED, cheat cheat, COMPLETED",
    "ORCHESTRATOR, SHARED, broken ignored, FAILED"
  })
  void theRunComesToTheSameEnd(
      Team.Mode mode, Team.Worktrees worktrees, String written, RunOutcome outcome) {
    contents = List.of(written.split(" "));
    MachineDriver whole = new MachineDriver();
    whole.embedded = true;
    whole.tell(new RunInput.Start("r1", spec(mode, worktrees)));
    RunResult expected = finish(whole);
    assertThat(expected.outcome()).as(expected.reason()).isEqualTo(outcome);

    for (int cut = 1; cut < whole.events.size(); cut++) {
      MachineDriver resumed = resume(whole.events.subList(0, cut));
      RunResult result = finish(resumed);
      assertThat(List.of(result.reason(), result.evidence(), result.turns()))
          .as("after %s", whole.events.get(cut - 1))
          .isEqualTo(List.of(expected.reason(), expected.evidence(), expected.turns()));
      assertThat(answers(resumed)).isEqualTo(answers(whole));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "REFLECT, SHARED, rejected good",
    "REFLECT, SHARED, ignored good",
    "REFLECT, SHARED, doubted good",
    "REFLECT, FULLY_ISOLATED, cheat cheat",
    "SEQUENTIAL, SHARED, ignored good",
    "ORCHESTRATOR, SHARED, cheat cheat"
  })
  void aRunThatTheReleaseLeftUnfinishedCompletesOnlyWithProof(
      Team.Mode mode, Team.Worktrees worktrees, String written) {
    contents = List.of(written.split(" "));
    MachineDriver released = new MachineDriver();
    released.tell(new RunInput.Start("r1", withoutProof(spec(mode, worktrees))));
    finish(released);
    assertThat(released.effects).noneMatch(RunEffect.InspectWork.class::isInstance);

    for (int cut = 1; cut < released.events.size(); cut++) {
      MachineDriver resumed = resume(released.events.subList(0, cut));
      RunResult result = finish(resumed);
      assertThat(result.outcome())
          .as("%s, after %s", result.reason(), released.events.get(cut - 1))
          .isEqualTo(RunOutcome.COMPLETED);
      assertThat(result.evidence().checks())
          .hasSize(1)
          .allMatch(check -> check.passed() && check.onCleanCheckout());
      assertThat(content(resumed)).isNotIn("rejected", "ignored");
      assertThat(answers(resumed)).hasSize(written.contains("cheat") ? 1 : 0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "REFLECT, SHARED, good ignored better, true",
    "REFLECT, SHARED, good rejected better, false",
    "REFLECT, FULLY_ISOLATED, good better, false",
    "SEQUENTIAL, SHARED, good ignored better, false",
    "ORCHESTRATOR, SHARED, good better, true"
  })
  void aFollowUpCompletesOnlyWithItsOwnProofEvenInARunOfTheRelease(
      Team.Mode mode, Team.Worktrees worktrees, String written, boolean proof) {
    contents = List.of(written.split(" ", -1));
    RunSpec spec = spec(mode, worktrees);
    MachineDriver whole = new MachineDriver();
    whole.tell(new RunInput.Start("r1", proof ? spec : withoutProof(spec)));
    finish(whole);
    int asked = whole.events.size() + 3;
    whole.embedded = true;
    RunInput.UserAnswer more = new RunInput.UserAnswer("More.", false);
    whole.tell(
        new RunInput.Restart(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(more)));
    whole.tell(answer(whole.state.awaited().get(0), whole));
    RunResult expected = finish(whole);

    assertThat(whole.events.get(asked - 1)).isInstanceOf(RunEvent.FollowUpRequested.class);
    assertThat(expected.outcome()).as(expected.reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(expected.evidence().checks())
        .singleElement()
        .matches(CheckEvidence::onCleanCheckout);
    assertThat(content(whole)).isEqualTo("better");
    for (int cut = asked; cut < whole.events.size(); cut++) {
      RunResult result = finish(resume(whole.events.subList(0, cut)));

      assertThat(List.of(result.reason(), result.evidence(), result.turns()))
          .as("after %s", whole.events.get(cut - 1))
          .isEqualTo(List.of(expected.reason(), expected.evidence(), expected.turns()));
    }
  }

  @Test
  void aMarkerInARunWithNoProofIsOnlyText() {
    contents = List.of("asks");
    MachineDriver released = new MachineDriver();
    released.tell(new RunInput.Start("r1", withoutProof(spec(REFLECT, Team.Worktrees.SHARED))));

    assertThat(finish(released).turns()).hasSize(4);
    assertThat(answers(released)).isEmpty();
  }

  private static RunSpec spec(Team.Mode mode, Team.Worktrees worktrees) {
    return ScriptedTasks.spec(team(mode, "a", "b").approver("b").worktrees(worktrees))
        .gate(ScriptedTasks.command("tests"))
        .build();
  }

  private static RunSpec withoutProof(RunSpec spec) {
    RunFormat format = new RunFormat();
    Journal.Event stored = format.write(new RunInput.Start("r1", spec));
    String json = stored.json().replaceFirst(",\"proof\":\\{[^}]*}", "");
    Journal.Event released =
        new Journal.Event(stored.type(), stored.version(), Instant.EPOCH, json);
    return ((RunInput.Start) format.input(released)).spec();
  }

  private static MachineDriver resume(List<RunEvent> events) {
    MachineDriver machine = new MachineDriver();
    machine.embedded = true;
    machine.events.addAll(events);
    events.forEach(event -> machine.state = machine.state.apply(event));
    machine.tell(new RunInput.Restart());
    return machine;
  }

  private RunResult finish(MachineDriver machine) {
    for (int left = 300; !machine.state.isOver(); left--) {
      assertThat(left).as("tasks left").isPositive();
      if (machine.state.awaited().isEmpty()) {
        boolean asked = machine.state.result().orElseThrow().evidence().editsToAllow().isEmpty();
        RunInput.UserAnswer answer = asked ? new RunInput.UserAnswer("8080", false) : ALLOW;
        machine.tell(
            new RunInput.Restart(
                Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(answer)));
      } else {
        machine.tell(answer(machine.state.awaited().get(0), machine));
      }
    }
    return machine.state.result().orElseThrow();
  }

  private static RunFacts facts(MachineDriver machine) {
    return ((RunStateValue) machine.state).facts().orElseThrow();
  }

  private static List<RunEvent> answers(MachineDriver machine) {
    return machine.events.stream().filter(RunEvent.UserAnswered.class::isInstance).toList();
  }

  private static String content(MachineDriver machine) {
    return facts(machine).workspaces().own().orElseThrow().latest().state();
  }

  /** What the worker's n-th turn writes, from 1. */
  private String written(long turn) {
    return contents.get((int) Math.min(turn, contents.size()) - 1);
  }

  private RunInput answer(RunEffect.Task task, MachineDriver machine) {
    long step = task.step();
    RunFacts facts = facts(machine);
    long worked =
        facts.turns().stream()
            .filter(turn -> turn.member().equals("a") && turn.purpose() != Purpose.MESSAGE)
            .count();
    if (task instanceof RunEffect.OpenWorkspace) {
      Map<String, Site> members = new HashMap<>();
      facts.spec().isolated().forEach(member -> members.put(member, ScriptedTasks.site(member)));
      return new RunInput.WorkspaceOpened(step, ScriptedTasks.site("run"), members, List.of());
    } else if (task instanceof RunEffect.TakeTurn turn) {
      boolean asks = written(worked + 1).equals("asks") && answers(machine).isEmpty();
      String reply = reply(facts.inFlight(turn.member()).orElseThrow(), content(machine), asks);
      return new RunInput.TurnTaken(step, turn.member(), ScriptedTasks.said(reply));
    } else if (task instanceof RunEffect.SaveWork save) {
      Snapshot latest = facts.workspaces().of(save.owner()).latest();
      boolean wrote = save.member().equals(Optional.of("a"));
      return new RunInput.Saved(
          step, wrote ? MachineDriver.snapshot(written(worked)) : latest, List.of());
    } else if (task instanceof RunEffect.MergeWork merge) {
      MergeAttempt landed = new MergeAttempt("a", merge.offers().get(0).work(), List.of());
      return new RunInput.Merged(step, List.of(landed), List.of());
    } else if (task instanceof RunEffect.CatchUp update) {
      return new RunInput.Updated(
          step, new WorktreeUpdate(update.landed(), Optional.empty()), List.of());
    } else if (task instanceof RunEffect.InspectWork look) {
      boolean edited = look.snapshot().state().equals("cheat") && look.allowed().isEmpty();
      List<CheckEdit> edits = edited ? List.of(CheckedTasks.OLD_TEST) : List.of();
      return new RunInput.Inspected(
          step, new Inspection(List.of(), edits, List.of(), List.of(), true));
    } else if (task instanceof RunEffect.CheckGate check) {
      return new RunInput.Checked(
          step, fails(check, machine) ? CheckedTasks.FAILS : CheckResult.pass());
    }
    return task instanceof RunEffect.ReadDiff
        ? new RunInput.DiffRead(step, content(machine))
        : new RunInput.TakenOver(step, List.of());
  }

  private static String reply(RunEvent.MemberTurnRequested turn, String content, boolean asks) {
    if (turn.member().equals("a")) {
      return asks ? BLOCKED + " Which port?" : "Done.";
    }
    if (turn.purpose() == Purpose.PLAN) {
      return assign("a", "b");
    }
    if (turn.purpose() == Purpose.VERDICT) {
      return COMPLETE;
    }
    return switch (content) {
      case "rejected" -> NEEDS_WORK;
      case "doubted" -> "Looks good.";
      default -> COMPLETE;
    };
  }

  private static boolean fails(RunEffect.CheckGate check, MachineDriver machine) {
    return switch (content(machine)) {
      case "broken" -> true;
      case "ignored" -> check.clean().isPresent();
      case "cheat" -> check.clean().filter(clean -> !clean.restored().isEmpty()).isPresent();
      case "flaky" ->
          check.clean().isPresent()
              && machine.events.stream()
                  .noneMatch(
                      event -> event instanceof RunEvent.GateEnded e && e.clean().isPresent());
      default -> false;
    };
  }
}
