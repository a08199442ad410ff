package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A scripted worker that reaches from its worktree into the user's checkout. */
class OutsideEditsTest extends GitRuns {
  private ToolCall edit(String path) {
    return ToolCall.of("e", ToolKind.EDIT, "write")
        .withPaths(List.of(user.root().resolve(path).toString()));
  }

  private static Script runs(String line) {
    return Script.empty()
        .emit(
            new AgentEvent.ToolStarted(ToolCall.of("c", ToolKind.EXECUTE, "bash").withInput(line)))
        .run(folder -> new TestRepository(folder).shell(line));
  }

  private static Script ended(Script script) {
    return script.emit(new AgentEvent.ToolEnded("c", true, "")).say("Done.");
  }

  private void assertStoppedFor(String path) {
    RunResult result = run(user.root());

    String full = user.root().resolve(path).toString();
    TurnResult turn = result.turns().get(1).result();
    assertThat(turn.outcome()).isEqualTo(TurnOutcome.FAILED);
    assertThat(turn.cause()).contains(new FailureCause.EditedOutside(List.of(full)));
    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.reason()).contains(full);
    assertThat(scripted.agent().openSessions()).isZero();
  }

  @Test
  void anEditJustBeforeTheTurnsEndStillFailsIt() {
    scripted.plays(
        "implementer",
        Script.empty()
            .run(folder -> user.write("README", "its"))
            .tool(edit("README"), "")
            .say("Done."));

    assertStoppedFor("README");
    assertThat(user.read("README")).isEqualTo("its");
  }

  @Test
  void aCallThatNeverEndsIsStoppedOnceItHasWritten() {
    scripted.plays(
        "implementer",
        Script.empty()
            .emit(new AgentEvent.ToolStarted(edit("new.txt")))
            .run(folder -> user.write("new.txt", "its"))
            .hang());

    assertStoppedFor("new.txt");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "echo x >'ROOT/README', README",
        "cd 'ROOT' && sed -i s/h/j/ READ*, README",
        "rm 'ROOT/README', README",
        "cd 'ROOT' && echo x > .env, .env",
        "sed -i s/h/j/ 'ROOT'/READ*, README",
        "awk 'BEGIN { print 1 > ARGV[1] }' 'ROOT/README', README",
        "git -C 'ROOT' mv README moved && git -C 'ROOT' mv moved README, README",
        "echo x > 'ROOT/secret.log', secret.log",
        "ln -s 'ROOT' up; echo x > up/new.txt, new.txt"
      })
  void soIsACommandThatChangesAFileThere(String line, String path) {
    scripted.plays("implementer", ended(runs(line.replace("ROOT", user.root().toString()))));

    assertStoppedFor(path);
  }

  @Test
  void readingThereWhileTheUserSavesIsNoEdit() {
    scripted.plays(
        "implementer",
        ended(
            runs("cp '" + user.root() + "/README' copy.txt")
                .run(folder -> user.write("notes.txt", "mine"))));

    assertThat(user.files(branch(complete()))).contains("copy.txt");
  }

  @Test
  void anEditThatThePolicyDeniedIsNoEdit() {
    scripted.plays(
        "implementer", Script.empty().write(user.root() + "/README", "its").say("I could not."));

    complete();

    assertThat(user.read("README")).isEqualTo("hello\n");
  }

  @Test
  void oneThatTheUserAllowedIsTheirs() {
    options.permissionHandler((member, call) -> completedFuture(true));
    scripted.plays(
        "implementer", Script.empty().write(user.root() + "/README", "its").say("Done."));

    complete();

    assertThat(user.read("README")).isEqualTo("its");
  }

  @Test
  void aWorktreeInsideTheCheckoutIsStillTheWorkersOwn() {
    user.write(".gitignore", ".state/\n").commit("Ignore");
    scripted.plays("implementer", Script.empty().write("work.txt", "done").say("Done."));

    try (Muster muster =
        Muster.builder()
            .project(user.root())
            .state(user.root().resolve(".state"))
            .agent(scripted.agent())
            .build()) {
      assertThat(start(muster).await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git -C 'ROOT' log",
        "cd 'ROOT' && grep -r hello . | wc -l",
        "cat 'ROOT/README' >copy.txt",
        "awk 1 'ROOT/missing' || true"
      })
  void norIsLookingAtTheVeryFilesThatTheUserSaves(String line) {
    scripted.plays(
        "implementer",
        ended(
            runs(line.replace("ROOT", user.root().toString()))
                .run(folder -> user.write("README", "mine").write("new.txt", "mine"))));

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.COMPLETED);
  }
}
