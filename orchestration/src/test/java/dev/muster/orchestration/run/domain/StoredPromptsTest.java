package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.team;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.Recorded;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.run.spi.RunFormat;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A host's templates are in the spec, so every driver of the run fills the same ones. */
class StoredPromptsTest extends ScriptedTasks {
  private final RunFormat format = new RunFormat();

  @Test
  void aNewHostKnowsThemFromTheStoredEventAlone() {
    String json = Recorded.read("run-prompts-v1.json").strip();
    RunEvent started = format.event(new Journal.Event("RunStarted", 1, Instant.EPOCH, json));
    assertThat(format.write(started, Instant.EPOCH).json()).isEqualTo(json);

    start(((RunEvent.RunStarted) started).spec());
    until("dev work");
    crash();
    tell(new RunInput.Restart());

    assertThat(finish().outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(prompt("dev work", 1)).isEqualTo("Hello, dev. The task of dev.");
  }

  @Test
  void aSpecChecksThemAndKeepsThemWithAnotherBase() {
    RunSpec.Builder spec = RunSpec.builder(Teams.prReviewSquad(), "Review").prompt("stop", "Stop.");

    assertThat(spec.build().withBase("dev").prompts()).isEqualTo(Map.of("stop", "Stop."));
    assertThatIllegalArgumentException().isThrownBy(() -> spec.prompt("stop", "{{why}}"));
  }

  @Test
  void everyTemplateIsFilledWithAllOfItsValues() {
    Team.Builder team = team(Team.Mode.REFLECT, "a", "b").worker(Member.of("r", "").asReviewer());
    edits.addAll(List.of("a work", "b work"));
    conflicts.put("b", 1);
    TurnResult.Denial denial =
        new TurnResult.Denial(ToolCall.of("1", ToolKind.EXECUTE, "make"), "no");
    reply(PLAN, said(ScriptedTeam.assign("a", "b", "r", "nobody")));
    reply(
        "a work", ended(TurnOutcome.INTERRUPTED, ""), said("Done.").withTools(1, List.of(denial)));
    reply("r work", said("NO_FINDINGS"));
    start(withEveryValueShown(isolated(team)).gate(command("tests")));
    until("b resolve");
    tell(new RunInput.Send(Optional.of("a"), "Hurry."));
    tell(new RunInput.Checked(until("tests 1").step(), CheckResult.fail("exited")));
    until("a work");
    tell(new RunInput.Cancel("enough"));
    crash();
    tell(new RunInput.Restart());
    finish();
    machine.state = RunState.initial();
    edits.addAll(List.of("e work", "f work"));
    survey =
        new RadarSurvey(
            List.of(),
            List.of(
                new RadarSurvey.Collision("e", "f", List.of("g"), Optional.of(List.of("gone")))));
    run(withEveryValueShown(isolated(team(Team.Mode.BROADCAST, "e", "f"))));
    machine.state = RunState.initial();
    reply("c work", said(ScriptedTeam.BLOCKED + " Which?"), said("Done."));
    reply("d work", said("Hm."));
    checks =
        (code, run) ->
            answered.contains("c mend") ? CheckResult.pass() : CheckResult.fail("exited");
    reply(PLAN, said(ScriptedTeam.assign("c", "d")));
    run(
        withEveryValueShown(spec(team(Team.Mode.ORCHESTRATOR, "c", "d").approver("d")))
            .gate(command("tests")));
    crash();
    tell(
        new RunInput.Restart(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(new RunInput.UserAnswer("This.", false))));
    answerOne();
    finish();

    assertThat(machine.effects.toString())
        .contains(TeamPrompts.builtIn().keySet().stream().map(name -> "<" + name + ">").toList());
  }

  private static RunSpec.Builder withEveryValueShown(RunSpec.Builder spec) {
    for (String line : Recorded.read("prompt-values.txt").lines().toList()) {
      String[] nameAndValues = line.split(":", 2);
      String values = nameAndValues[1].replaceAll("\\w+", "{{$0}}");
      spec.prompt(nameAndValues[0], "<" + nameAndValues[0] + ">" + values);
    }
    return spec;
  }
}
