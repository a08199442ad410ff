package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.fakes.Script;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.RunLog;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a host prints is what the server answers. */
class JsonDocumentsTest extends ServerCase {
  @Test
  void anEndedRunAndTheListOfRunsAreTheServers() {
    served.scripts.put("writer", Script.empty().write("new.txt", "x").say("Written."));
    String path = served.start(served.team("Writers", "writer"));
    served.finish(path);
    RunLog log = served.muster.log(ServedRepository.id(path)).orElseThrow();

    JsonNode run =
        WireJson.parse(
            JsonDocuments.run(
                served.folder, log.events().join(), log.state().join().result().orElseThrow()));

    assertThat(run).isEqualTo(client.get(path));
    assertThat(run.at("/turns/0/text").asText()).isEqualTo("Written.");
    assertThat(run.path("changed").asBoolean()).isTrue();
    JsonNode listed = client.get(ServedRepository.P + "/runs");
    // Only a server reads each run through, to say how it stands.
    ((ObjectNode) listed.at("/runs/0")).remove(List.of("state", "abandoned", "changed", "verdict"));
    assertThat(WireJson.parse(JsonDocuments.runs(served.muster.runs()))).isEqualTo(listed);
  }

  @Test
  void aChatsWorktreeBelongsToNoRun() {
    served.muster.chats().start(ChatOptions.builder().worktree(true).build()).join();

    JsonNode worktrees = client.get(ServedRepository.P + "/collisions").path("worktrees");

    assertThat(worktrees.findValuesAsText("branch")).anyMatch(name -> name.startsWith("muster/"));
    assertThat(worktrees.findValues("run")).hasSize(2).allMatch(JsonNode::isNull);
  }

  @Test
  void aRunThatNeverStartedHasEveryFieldOfOne() {
    JsonNode run = WireJson.parse(JsonDocuments.cancelledBeforeStart(served.folder, "stopped"));

    assertThat(run.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(
            Client.DESCRIPTION
                .component("Run")
                .path("required")
                .valueStream()
                .map(JsonNode::asText)
                .toList());
    assertThat(run.path("run").isNull()).isTrue();
    assertThat(run.path("outcome").asText()).isEqualTo("cancelled");
  }
}
