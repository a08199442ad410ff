package dev.muster.examples.hosts;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.permission.domain.PermissionAnswer;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the manual's chat host through a day, with a scripted agent and a journal on disk. */
class HeadlessChatTest {
  private final BlockingQueue<Runnable> ui = new LinkedBlockingQueue<>();
  private final List<ToolCall> asked = new CopyOnWriteArrayList<>();
  private final ScriptedAgent agent =
      ScriptedAgent.of(
              Script.says("Writing.").write("a.txt", "a\n").write("b.txt", "b\n"),
              Script.empty().write("a.txt", "worse\n").say("Half").hang(),
              Script.says("Tested."))
          .offering(
              new AgentEvent.Settings(
                  List.of(
                      new AgentSetting(
                          "model",
                          "Model",
                          AgentSetting.Kind.MODEL,
                          "small",
                          List.of(
                              AgentSetting.Choice.of("small"), AgentSetting.Choice.of("big"))))));

  @TempDir Path temporary;

  private HeadlessChat open(HostProject sandbox) throws IOException {
    Muster.Builder project =
        Muster.builder()
            .project(sandbox.project())
            .state(sandbox.state())
            .agent(agent)
            .journal(new FileJournal(temporary.resolve("journal")));
    return new HeadlessChat(project, PermissionHandler.deciding(this::dialog), ui::add);
  }

  private CompletionStage<PermissionAnswer> dialog(String chat, ToolCall call) {
    asked.add(call);
    return completedFuture(PermissionAnswer.ALLOW_ALWAYS);
  }

  /** The test's thread is the UI's. */
  private void drawUntil(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      requireNonNull(ui.poll(30, SECONDS), "nothing more was drawn").run();
    }
  }

  @Test
  void aChatStreamsQueuesStopsRewindsAndOutlivesItsHost() throws Exception {
    HostProject sandbox = HostProject.in(temporary);
    List<String> first =
        List.of(
            "> Write",
            "Writing.",
            "[EDIT [a.txt] SUCCEEDED]",
            "[EDIT [b.txt] SUCCEEDED]",
            "completed");
    try (HeadlessChat host = open(sandbox)) {
      assertThat(host.models()).containsExactly("small", "big");
      assertThat(host.pickModel("huge").map(SessionRefusal::reason))
          .contains(SessionRefusal.Reason.NOT_OFFERED);
      assertThat(host.pickModel("big")).isEmpty();
      host.send("Write").join();
      drawUntil(() -> host.rows.contains("completed"));
      assertThat(host.rows).isEqualTo(first);

      CompletableFuture<TurnResult> stopped = host.send("Change it");
      host.send("Test it");
      drawUntil(() -> host.rows.contains("Half"));
      host.stop();
      assertThat(host.queue()).containsExactly("Test it");
      assertThat(host.rewindTo(stopped.join().turn()).outcome())
          .isEqualTo(RewindResult.Outcome.APPLIED);
      drawUntil(() -> host.rows.equals(first));
      assertThat(sandbox.project().resolve("a.txt")).hasContent("a");
    }
    try (HeadlessChat host = open(sandbox)) {
      drawUntil(() -> !host.rows.isEmpty());
      assertThat(host.rows).isEqualTo(first);
      assertThat(host.queue()).containsExactly("Test it");
      host.chat.releaseQueue().join();
      drawUntil(() -> host.rows.contains("Tested."));
    }
    assertThat(asked).hasSize(1);
    assertThat(agent.requests())
        .hasSize(3)
        .allMatch(request -> request.settings().equals(Map.of("model", "big")));
  }

  @Test
  void theManualHasAllOfItInSixtyLines() throws IOException {
    String source =
        Files.readString(Path.of("src/test/java/dev/muster/examples/hosts/HeadlessChat.java"));
    String host = source.substring(source.indexOf("final class"));
    assertThat(host.lines()).hasSizeLessThanOrEqualTo(60);
    assertThat(Files.readString(Path.of("../../docs/plugins.md"))).contains(host);
  }
}
