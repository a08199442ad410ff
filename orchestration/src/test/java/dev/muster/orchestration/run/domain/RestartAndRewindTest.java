package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.run.domain.RunInput.Restart;
import dev.muster.orchestration.run.domain.RunInput.Rewind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Restarts and rewinds, with no journal and no git. */
class RestartAndRewindTest extends ScriptedTasks {
  @Test
  void turnsInFlightAreAskedForAgainUnderTheirIds() {
    start(isolated(team(REFLECT, "a", "b")));
    String turn = ((RunEffect.TakeTurn) until("a work")).turn();
    crash();
    var takeOver = (RunEffect.TakeOver) tell(new Restart()).get(0);

    assertThat(takeOver.members()).containsExactly("orchestrator", "a", "b");
    assertThat(takeOver.places())
        .extracting(RunEffect.TakeOver.Place::site)
        .containsExactly(site("run"), site("a"), site("b"));
    assertThat(tell(new Restart())).isEmpty();
    assertThat(refusal(new RunInput.StopMember("a"))).contains("the run has not begun");
    assertThat(((RunEffect.TakeTurn) until("a work")).turn()).isEqualTo(turn);
    assertThat(awaited()).containsExactly("a work", "b work");
    assertThat(((RunEffect.TakeTurn) until(JUDGE)).turn()).isEqualTo("r1-4");
  }

  @Test
  void anInterruptedTurnIsGivenAgainWithWhatHappened() {
    edits.add("a work");
    reply("a work", ended(TurnOutcome.INTERRUPTED, "Half way."), said("Done."));
    reply("b work", ended(TurnOutcome.INTERRUPTED, ""), said("Done."));
    reply(JUDGE, ended(TurnOutcome.INTERRUPTED, ""), said(COMPLETE));

    assertThat(run(isolated(team(REFLECT, "a", "b"))).iterations()).isEqualTo(1);
    assertThat(prompt("a work", 2)).contains("the host stopped", "are kept", "Half way.");
    assertThat(prompt("b work", 2)).contains("changed no file").doesNotContain("What you had said");
    assertThat(prompt(JUDGE, 2)).contains("You were interrupted").doesNotContain("Any command");
  }

  @Test
  void aWorktreeThatWasMadeAnewIsSetUpAgain() {
    start(isolated(team(REFLECT, "a", "b")).setup(command("fetch")));
    until("save a");
    until(JUDGE);
    answerOne();
    crash();
    tell(new Restart());
    tell(new RunInput.TakenOver(until("TakeOver").step(), List.of(site("b"))));
    finish();
    assertThat(answered).endsWith(JUDGE, "fetch b");
  }

  @Test
  void aHostThatCannotTakeOverStoresNothing() {
    start(spec(team(BROADCAST, "a")));
    crash();
    tell(new Restart());
    var step = machine.tell(new RunInput.TaskFailed(until("TakeOver").step(), "no folder"));

    assertThat(step.events()).isEmpty();
    assertThat(step.effects()).containsExactly(new RunEffect.GiveUp("no folder"));
  }

  @Test
  void anEndedRunOnlyGivesItsResultAgain() {
    RunResult result = run(spec(team(BROADCAST, "a")));
    crash();
    assertThat(machine.state.isEnding()).isTrue();
    assertThat(tell(new Restart())).containsExactly(new RunEffect.Finish(result));
  }

  @Test
  void aRunThatDiedWhileStoppingOnlyCollectsItsTurn() {
    start(spec(team(BROADCAST, "a", "b")));
    until("a work");
    assertThat(machine.state.isEnding()).isFalse();
    tell(new RunInput.Cancel("enough"));
    assertThat(machine.state.isEnding()).isTrue();
    assertThat(refusal(new Rewind(1, ""))).contains("the run is ending");
    crash();
    tell(new Restart());
    long step = until("a work").step();

    assertThat(machine.effects).last().isEqualTo(new RunEffect.Stop(step));
    assertThat(finish().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(answered).containsExactly("TakeOver", "a work");
  }

  @Test
  void aStoppedMemberStaysStoppedUnderANewHost() {
    start(isolated(team(BROADCAST, "a", "b")));
    long first = until("a work").step();
    assertThat(tell(new RunInput.StopMember("a")))
        .containsExactly(new RunEffect.Stop(first), new RunEffect.Reply(Optional.empty()));
    crash();
    tell(new Restart());
    machine.effects.clear();
    long step = until("a work").step();

    assertThat(machine.effects)
        .filteredOn(RunEffect.Stop.class::isInstance)
        .containsExactly(new RunEffect.Stop(step));
  }

  @Test
  void aRewindStopsTheTurnRestoresWhatWasAndGoesOnWithTheInstruction() {
    edits.add("a work");
    reply(JUDGE, said("More.\n" + ScriptedTeam.NEEDS_WORK), said(COMPLETE));
    start(isolated(team(REFLECT, "a")));
    until(JUDGE);
    long step = until("a work").step();
    assertThat(tell(new Rewind(2, "Use a lexer."))).contains(new RunEffect.Stop(step));
    assertThat(refusal(new Rewind(1, ""))).contains("the run is being rewound");
    var restore = (RunEffect.Restore) until("Restore");

    assertThat(restore.rewind()).isEqualTo(1);
    assertThat(restore.snapshot().state()).isEqualTo("start + a work #1");
    assertThat(restore.members().get("a").state()).isEqualTo("a work #1");
    assertThat(restore.lastTurns())
        .extracting(turn -> turn.member() + " " + turn.purpose() + " " + turn.iteration())
        .containsExactly("orchestrator JUDGE 1", "a WORK 1");

    notices = List.of("kept on a branch");
    answerOne();
    notices = List.of();
    RunResult result = finish();
    assertThat(prompt(PLAN, 3)).contains("Plan iteration 2", "Use a lexer.");
    assertThat(result.turns()).hasSize(6);
    assertThat(result.takenBack())
        .extracting(MemberTurn::member)
        .containsExactly("orchestrator", "a");
    assertThat(result.notices()).containsExactly("kept on a branch");
    assertThat(result.outcome()).isEqualTo(RunOutcome.COMPLETED);
  }

  @Test
  void anEndedRunGoesOnAfterARewindWhichDropsAnEarlierInstruction() {
    edits.add("a work");
    run(spec(team(REFLECT, "a")));
    edits.clear();
    tell(new Restart(Optional.of(new Rewind(1, "Use a lexer."))));
    until(PLAN);
    assertThat(refusal(new Rewind(2, ""))).contains("it has no iteration 2; only 1 has begun");
    assertThat(refusal(new Rewind(1, " "))).isEmpty();
    assertThat(((RunEffect.Restore) until("Restore")).rewind()).isEqualTo(2);

    assertThat(finish().changed()).isFalse();
    assertThat(prompt(PLAN, 3)).doesNotContain("Use a lexer.", "has added since");
    assertThat(prompt(JUDGE, 2)).contains("It changed no file in this iteration.");
  }

  @Test
  void aPausedRunIsRewoundAndStaysPaused() {
    start(spec(team(REFLECT, "a")));
    until(PLAN);
    tell(new RunInput.Pause());
    answerOne();
    answerOne();
    assertThat(tell(new RunInput.Pause())).containsExactly(new RunEffect.ConfirmPause());
    tell(new Rewind(1, ""));
    machine.effects.clear();
    answerOne();

    assertThat(machine.effects).containsExactly(new RunEffect.ConfirmPause());
    assertThat(machine.state.isPaused()).isTrue();
  }

  @Test
  void aRewindThatCannotBeFinishedFailsTheRun() {
    start(spec(team(REFLECT, "a")));
    until(PLAN);
    tell(new Rewind(1, ""));
    tell(new RunInput.TaskFailed(until("Restore").step(), "checked out"));
    assertThat(machine.state.result().orElseThrow().reason())
        .contains("must be repeated", "checked out");
  }

  @Test
  void aRewindNeedsAnIterationThatBeganAndAnInstructionThatFits() {
    start(spec(team(REFLECT, "a")));
    assertThat(refusal(new Rewind(1, ""))).contains("it has no iteration 1: none has begun");
    until(PLAN);
    assertThat(refusal(new Rewind(0, ""))).isPresent();
    assertThat(refusal(new Rewind(1, "x".repeat(20_001))).orElseThrow()).contains("20000");
  }

  @Test
  void aRunInPlaceIsNotRewound() {
    run(spec(team(BROADCAST, "a")).inPlace(true));
    assertThat(obstacle()).contains("it works in place");
  }

  @Test
  void aRewindGivesNoTokensBack() {
    reply("a work", said("Done.").withUsage(Usage.of(10, 0)));
    run(spec(team(BROADCAST, "a")).budget(Budget.none().withTokens(10)));
    assertThat(obstacle()).contains("10 tokens, which a rewind does not give back");
  }

  @Test
  void aRewindGivesNoTimeBack() {
    start(spec(team(BROADCAST, "a")).budget(Budget.none().withTime(Duration.ofSeconds(3))));
    until("a work");
    tell(((RunEffect.SetTimer) machine.effects.get(0)).input());
    finish();
    assertThat(obstacle()).contains("3s, which a rewind does not give back");
  }

  private String obstacle() {
    return ((RunEffect.GiveUp) tell(new Restart(Optional.of(new Rewind(1, "")))).get(0)).reason();
  }
}
