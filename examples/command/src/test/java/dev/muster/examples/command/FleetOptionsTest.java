package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is refused before any server is asked. The address is malformed, so none ever is. */
final class FleetOptionsTest {
  @Test
  void badUsageIsNamedAndCreatesNothing(@TempDir Path temporary) throws IOException {
    Sandbox sandbox = Sandbox.in(temporary);
    String agent = AcpTeammate.commandLine();

    refused(sandbox, "must be HOST:PORT", "run", "--temporal", "no port", "Go");
    refused(sandbox, "must be HOST:PORT", "worker", "--temporal", "no port", "--agent", agent);
    refused(
        sandbox, "--agent is for 'muster worker'", "run", "--temporal", "?", "--agent", "a", "Go");
    refused(sandbox, "--reviewer is for", "resume", "r", "--temporal", "?", "--reviewer", "a=b");
    refused(
        sandbox,
        "--quorum is for 'muster worker'",
        "run",
        "--temporal",
        "?",
        "--quorum",
        "1",
        "Go");
    refused(sandbox, "--from does not go", "resume", "r", "--temporal", "?", "--from", "1");
    refused(sandbox, "go with --temporal", "run", "--remote", "origin", "--agent", agent, "Go");
    refused(sandbox, "--review goes with", "run", "--review", "--agent", agent, "Go");
    refused(sandbox, "--temporal HOST:PORT", "worker", "--agent", agent);
    refused(sandbox, "has no agent", "worker", "--temporal", "?");
    refused(sandbox, "no-such-agent", "worker", "--temporal", "?", "--agent", "a=no-such-agent");
    refused(
        sandbox, "given twice", "worker", "--temporal", "?", "--agent", agent, "--agent", agent);
    refused(sandbox, "0 slots", "worker", "--temporal", "?", "--agent", agent, "--slots", "0");

    assertThat(sandbox.state()).doesNotExist();
  }

  @Test
  void aHintRepeatsNoPasswordOfTheRemote() {
    FleetOptions options = new FleetOptions();
    options.remote = "HTTPS://ann:top/secret@forge/r.git";
    assertThat(options.words()).endsWith("--remote", "HTTPS://forge/r.git");
    options.remote = "ssh://git@forge/r.git";
    assertThat(options.words()).endsWith("--remote", "ssh://git@forge/r.git");
  }

  private static void refused(Sandbox sandbox, String cause, String command, String... rest) {
    Invocation.of(sandbox.arguments(command, rest)).refused(cause);
  }
}
