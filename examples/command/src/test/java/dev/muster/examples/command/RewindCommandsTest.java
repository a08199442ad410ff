package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewindCommandsTest {
  private Sandbox sandbox;
  private Path readme;

  @BeforeEach
  void makeRepository(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
    readme = sandbox.project().resolve("README");
  }

  private Invocation muster(String command, String... rest) {
    return Invocation.of(sandbox.arguments(command, rest));
  }

  private static Invocation exits(int code, String outcome, Invocation invocation)
      throws IOException {
    assertThat(invocation.field("outcome")).isEqualTo(outcome);
    assertThat(invocation.exit()).isEqualTo(code);
    return invocation;
  }

  @Test
  void aFolderAloneIsShownRewoundAndRedone() throws IOException {
    String id = muster("checkpoint", "--json").field("id");
    Files.writeString(readme, "Changed.\n");
    Files.writeString(sandbox.project().resolve(".gitignore"), "data\n");
    Files.writeString(sandbox.project().resolve("data"), "precious");

    assertThat(muster("checkpoints", "--json").out())
        .startsWith(
            "{\"checkpoints\":[{\"id\":\"" + id + "\",\"canCode\":true,\"canConversation\":false");
    assertThat(muster("rewind", id, "--dry-run").out())
        .containsSubsequence(
            "delete   .gitignore",
            "restore  README",
            "-Changed.",
            "+A project.",
            "data (ignored)",
            "dry run");
    exits(0, "planned", muster("rewind", id, "--dry-run", "--json"));
    assertThat(readme).hasContent("Changed.");

    assertThat(exits(0, "applied", muster("rewind", id, "--json")).out())
        .contains(
            "\"changes\":[{\"path\":\".gitignore\",\"action\":\"delete\"},{\"path\":\"README\",\"action\":\"restore\"}],"
                + "\"conflicts\":[],\"uncovered\":[\"data\"]");
    assertThat(readme).hasContent("A project.");
    assertThat(muster("redo").out()).contains("Redone in");
    assertThat(readme).hasContent("Changed.");
    exits(1, "refused", muster("redo", "--json"));
    exits(1, "refused", muster("rewind", id, "--scope", "BOTH", "--json"));
    exits(0, "applied", muster("rewind", id, "--file", "README", "--json"));
    assertThat(sandbox.git("status", "--short")).isEqualTo("?? .gitignore");
  }

  @Test
  void aRunsTurnsNameTheirSessionsAndCanBeTakenBack() throws IOException {
    Invocation run =
        muster("run", "--json", "--agent", AcpTeammate.commandLine(), "Answer").ended("completed");
    String session = run.json().at("/turns/1/session").asText();
    Path answer = Path.of(run.field("workspace"), "answer.txt");
    JsonNode listed =
        muster("checkpoints", "--session", session, "--json").json().required("checkpoints");
    assertThat(listed).hasSize(1);
    assertThat(listed.get(0).toString()).contains("\"canCode\":true,\"canConversation\":true");
    String id = listed.at("/0/id").asText();

    Files.writeString(answer, "mine");
    assertThat(exits(1, "conflict", muster("rewind", id, "--json")).out())
        .contains("\"conflicts\":[\"answer.txt\"]");
    exits(1, "conflict", muster("rewind", id, "--dry-run", "--json"));
    assertThat(exits(0, "applied", muster("rewind", id, "--force", "--json")).out())
        .contains("\"conversation\":true", "HEAD has moved", "\"unreported\":");
    assertThat(answer).doesNotExist();
    assertThat(muster("checkpoints", "--session", session).out()).startsWith("No checkpoints");

    exits(0, "applied", muster("redo", "--json"));
    assertThat(answer).hasContent("mine");
    assertThat(muster("checkpoint", "--session", session).out()).hasLineCount(1);
    assertThat(muster("checkpoints", "--session", session).out()).hasLineCount(3);
  }

  @Test
  void aRewindThatLeavesAChangeIsPartial() throws IOException {
    Files.writeString(sandbox.project().resolve(".gitignore"), ".env\n");
    Path env = Files.writeString(sandbox.project().resolve(".env"), "KEY=hunter2\n");
    String id = muster("checkpoint", "--json").field("id");
    Files.writeString(readme, "Changed.\n");
    Files.move(env, env.resolveSibling("env.bak"));

    assertThat(muster("rewind", id, "--dry-run").out()).contains("It would be partial");
    assertThat(exits(1, "partial", muster("rewind", id, "--json")).out())
        .contains("\"unrestored\":[\".env\",\"env.bak\"]");

    assertThat(readme).hasContent("A project.");
    assertThat(env.resolveSibling("env.bak")).hasContent("KEY=hunter2");
    assertThat(muster("rewind", id).out()).contains("env.bak (secret)", "only partly as it was");
  }

  @Test
  void badInputIsOneLineAndChangesNothing() throws IOException {
    String id = muster("checkpoint").out().strip();
    Files.writeString(readme, "Changed.\n");
    Path other = Files.createDirectory(sandbox.project().resolveSibling("other"));

    muster("rewind", "nope").refused("there is no checkpoint 'nope'");
    muster("rewind", id, "--scope", "all").refused("use code, conversation or both");
    muster("rewind", id, "--file", "../other").refused("is not inside");
    muster("rewind", id, "--session", "nope").refused("is not one of the session 'nope'");
    muster("checkpoint", "--session", "nope").refused("there is no session 'nope'");
    muster("checkpoints", "--session", "nope").refused("there is no session 'nope'");
    Invocation.of(
            List.of("rewind", id, "-C", other.toString(), "--state", sandbox.state().toString()))
        .refused("is of another folder");
    Files.writeString(sandbox.state().resolve("snapshots/format"), "muster-snapshots 9\n");
    muster("rewind", id).refused("upgrade Muster");
    assertThat(readme).hasContent("Changed.");
  }
}
