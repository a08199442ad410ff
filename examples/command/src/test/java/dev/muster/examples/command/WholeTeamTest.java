package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Message;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WholeTeamTest {
  @TempDir Path temporary;

  @Test
  @Timeout(120)
  void aTeamCollidesIsKilledMergesIsRejectedIsRewoundAndCompletes() throws Exception {
    Sandbox sandbox = Sandbox.in(temporary);
    String id = runUntilKilled(sandbox);
    ScriptedAgent agent = ScriptedAgent.answering(request -> WholeTeamHost.answer(request, false));

    try (Muster muster = WholeTeamHost.open(sandbox, agent)) {
      RunResult rejected = muster.resume(id, RunOptions.defaults()).await();

      assertThat(rejected.outcome()).as(rejected.reason()).isEqualTo(RunOutcome.MAX_ITERATIONS);
      assertThat(turns(rejected, "a")).containsExactly("WORK completed");
      assertThat(turns(rejected, "b"))
          .containsExactly(
              "WORK completed", "RESOLVE interrupted", "RESOLVE completed", "WORK completed");
      assertThat(agent.requests()).extracting(ScriptedAgent.Request::name).doesNotContain("a");
      assertThat(latest(agent, "b", 0).prompt().text()).contains("README", "You were interrupted");
      assertThat(agent.requests())
          .anySatisfy(
              request ->
                  assertThat(request.prompt().text())
                      .startsWith("Plan iteration 2")
                      .contains("b.txt:1: A password is written down"));
      String branch = rejected.branch().orElseThrow();
      assertThat(sandbox.git("diff", "--name-only", "main", branch).lines())
          .containsExactly("README", "b.txt", "wrong.txt");

      RunResult result = muster.rewind(id, 2, "Name no secret.", RunOptions.defaults()).await();

      assertThat(result.outcome()).as(result.reason()).isEqualTo(RunOutcome.COMPLETED);
      assertThat(sandbox.git("diff", "--name-only", "main", branch).lines())
          .containsExactly("README", "b.txt");
      assertThat(sandbox.git("show", branch + ":README", branch + ":b.txt"))
          .isEqualTo("a and b\npublic");
      assertThat(latest(agent, "b", 2).context().history())
          .extracting(Message::text)
          .anyMatch(text -> text.contains("Moved."))
          .noneMatch(text -> text.contains("Astray."));
      assertThat(result.turns())
          .allSatisfy(
              turn ->
                  assertThat(muster.checkpoints().find(turn.result().turn()).join().id())
                      .isEqualTo(turn.result().turn()));
    }

    Invocation clean = Invocation.of(sandbox.arguments("clean", "--json"));
    assertThat(clean.json().required("removed")).hasSize(3);
    assertThat(sandbox.git("worktree", "list")).hasLineCount(1);
    assertThat(sandbox.git("status", "--porcelain")).isEmpty();
  }

  private static String runUntilKilled(Sandbox sandbox) throws Exception {
    List<String> words = new ArrayList<>(AcpTeammate.java(WholeTeamHost.class));
    words.addAll(List.of(sandbox.project().toString(), sandbox.state().toString()));
    Process host = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try {
      return requireNonNull(host.inputReader(UTF_8).readLine(), "the host ended by itself");
    } finally {
      host.destroyForcibly().waitFor();
    }
  }

  private static List<String> turns(RunResult result, String member) {
    return result.turns().stream()
        .filter(turn -> turn.member().equals(member))
        .map(turn -> turn.purpose() + " " + turn.outcome().label())
        .toList();
  }

  /** One of the requests that a member has had from the second host, from 0. */
  private static ScriptedAgent.Request latest(ScriptedAgent agent, String member, int n) {
    return agent.requests().stream()
        .filter(request -> request.name().equals(member))
        .toList()
        .get(n);
  }
}
