package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acp.AcpAgent;
import dev.muster.examples.command.Invocation;
import dev.muster.examples.command.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs of Implement &amp; Challenge through the command, with a real agent in every role. */
class TeamRunIT {
  private static final String COMPLETE = "\n[[GROUP_REFLECT_COMPLETE]]";

  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private Sandbox sandbox;
  private Path home;
  private Path wire;

  @BeforeEach
  void makeFolders(@TempDir Path temporary) throws IOException {
    sandbox = Sandbox.in(temporary);
    home = Files.createDirectory(temporary.toRealPath().resolve("home"));
    wire = Files.createDirectory(temporary.resolve("wire"));
  }

  @ParameterizedTest
  @EnumSource
  void aRunCompletes(RealAgent kind) throws IOException {
    Invocation run = run(kind, () -> new ModelReply.Text("I wrote it.")).ended("completed");

    assertThat(run.turns())
        .containsExactly(
            "orchestrator completed",
            "implementer completed",
            "challenger completed",
            "orchestrator completed");
    assertThat(sandbox.git("diff", "--name-only", "main", run.field("branch")))
        .isEqualTo("answer.txt");
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(run.err())
        .containsSubsequence(
            "check 'grep 42 answer.txt' failed",
            "implementer asks permission",
            "Allow? [y/N] yes",
            "check 'grep 42 answer.txt' passed");
    assertThat(RealAgent.processes(home)).isEmpty();
    assertThat(validMethodsSent()).filteredOn("initialize"::equals).hasSize(3);
  }

  @ParameterizedTest
  @EnumSource
  void aRunIsCancelledInMidTurn(RealAgent kind) throws IOException {
    Invocation run =
        run(
                kind,
                () -> {
                  stop.complete(null);
                  return new ModelReply.Hang("I am");
                })
            .ended("cancelled");

    assertThat(run.turns()).containsExactly("orchestrator completed", "implementer aborted");
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(RealAgent.processes(home)).isEmpty();
    assertThat(validMethodsSent()).contains("session/cancel");
  }

  private Invocation run(RealAgent kind, Supplier<ModelReply> afterWriting) throws IOException {
    try (ModelServer server =
        new ModelServer(
            request -> request.afterTool() ? afterWriting.get() : reply(request.prompt()))) {
      List<String> words = new ArrayList<>(List.of("env", "-i"));
      kind.environment(home, server).forEach((name, value) -> words.add(name + "=" + value));
      // Keeps all that each process is sent, in a file of its own.
      words.addAll(List.of("sh", "-c", "tee \"$0/$$\" | \"$@\"", wire.toString()));
      words.addAll(kind.command());
      return Invocation.of(
          "y\n",
          stop,
          sandbox.arguments(
              "run",
              "--json",
              "--agent",
              Sandbox.commandLine(words),
              "--permissions",
              "ask",
              "--max",
              "1",
              "--idle-timeout",
              "90s",
              "--verify",
              "grep 42 answer.txt",
              "Write the answer"));
    }
  }

  private static ModelReply reply(String prompt) {
    if (prompt.contains("You are implementer, in")) {
      return new ModelReply.Write("answer.txt", "42\n");
    }
    if (prompt.contains("You are challenger, in")) {
      return new ModelReply.Text(
          prompt.contains("+42") ? "It holds." + COMPLETE : "I was shown no diff.");
    }
    return new ModelReply.Text(
        prompt.contains("is the goal met?")
            ? "It is met." + COMPLETE
            : "@worker:implementer\nWrite it.\n@end\n@worker:challenger\nTry it.\n@end");
  }

  private List<String> validMethodsSent() throws IOException {
    SchemaCheck schema = new SchemaCheck();
    try (Stream<Path> files = Files.list(wire)) {
      for (Path file : files.toList()) {
        Files.readAllLines(file).forEach(line -> schema.accept(AcpAgent.Direction.SENT, line));
      }
    }
    schema.assertAllValid();
    return schema.methods();
  }
}
