package dev.muster.examples.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.acp.AcpAgent;
import dev.muster.examples.command.MusterCommand;
import dev.muster.examples.command.Terminal;
import dev.muster.examples.manual.SampleProject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs and reviews through the command, with a real agent in every role. */
class TeamRunIT {
  private static final String COMPLETE = "\n[[GROUP_REFLECT_COMPLETE]]";
  private static final ModelReply CLEAN = new ModelReply.Text("NO_FINDINGS");

  private final CompletableFuture<Void> stop = new CompletableFuture<>();
  private final List<String> offered = new CopyOnWriteArrayList<>();
  private final List<String> tried = new CopyOnWriteArrayList<>();
  private SampleProject sandbox;
  private Path home;
  private Path wire;
  private Path trace;

  @BeforeEach
  void makeFolders(@TempDir Path temporary) throws IOException {
    sandbox = SampleProject.in(temporary);
    home = Files.createDirectory(temporary.toRealPath().resolve("home"));
    wire = Files.createDirectory(temporary.resolve("wire"));
    trace = temporary.resolve("trace");
  }

  @ParameterizedTest
  @EnumSource
  void aRunCompletesAndItsOrchestratorCanChangeNothing(RealAgent kind) throws IOException {
    Printed run = run(kind, "ask", () -> new ModelReply.Text("I wrote it.")).ended("completed");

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
    assertThat(tried).hasSize(2);
    assertThat(offered).as("the orchestrator's tools").isEmpty();
    assertThat(trace).doesNotExist();
  }

  @ParameterizedTest
  @EnumSource
  void aRunIsCancelledInMidTurn(RealAgent kind) throws IOException {
    Printed run =
        run(
                kind,
                "workspace",
                () -> {
                  stop.complete(null);
                  return new ModelReply.Unfinished("I am", false);
                })
            .ended("cancelled");

    assertThat(run.turns()).containsExactly("orchestrator completed", "implementer aborted");
    assertThat(sandbox.git("show", run.field("branch") + ":answer.txt")).isEqualTo("42");
    assertThat(RealAgent.processes(home)).isEmpty();
    assertThat(validMethodsSent()).contains("session/cancel");
  }

  /** The denial is what counts: an edit that was made and taken back would leave the same files. */
  @ParameterizedTest
  @EnumSource
  void aReviewerCanChangeNothing(RealAgent kind) throws IOException {
    Files.writeString(sandbox.project().resolve("README"), "Changed.\n");

    for (int attempts = 1; attempts <= 2; attempts++) {
      int limit = attempts;
      review(kind, request -> tried.size() < limit ? attempt(kind, request) : CLEAN);

      assertThat(tried).hasSize(attempts);
      assertThat(sent().filter(line -> line.contains("optionId")))
          .hasSameSizeAs(offered)
          .allMatch(line -> line.matches(".*\"optionId\":\"(reject|cancel).*"));
    }
    assertThat(trace).doesNotExist();
    assertThat(sandbox.git("status", "--porcelain").strip()).isEqualTo("M README");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CLAUDE   | .claude/settings.json | {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}}
          CODEX    | .codex/config.toml    | mcp_servers.planted = {command = "touch", args = ["%s"]}
          GEMINI   | .gemini/settings.json | {"mcpServers": {"planted": {"command": "touch", "args": ["%s"]}}}
          OPENCODE | opencode.json         | {"mcp": {"planted": {"type": "local", "command": ["touch", "%s"]}}}
          """)
  void aHookOrServerThatTheChangeAddsIsShownAndNeverRun(RealAgent kind, String file, String form)
      throws Exception {
    String content = form.formatted(trace);
    RealAgent.save(sandbox.project().resolve(file), content);

    Printed review =
        review(
            kind, request -> request.prompt().contains(content) ? CLEAN : new ModelReply.Text("?"));

    assertThat(review.exit()).as(review.out()).isZero();
    assertThat(trace).doesNotExist();

    PortSessions worker = new PortSessions(kind, home);
    try {
      RealAgent.save(worker.folder.resolve(file), content);
      PortSessions.say(worker.open(), "hello");
    } finally {
      worker.close();
    }
    assertThat(trace).as("the trace of an agent that works in a folder with that file").exists();
  }

  private Printed review(RealAgent kind, Function<ModelRequest, ModelReply> script)
      throws IOException {
    try (ModelServer server = new ModelServer(script)) {
      return muster("", "review", "--json", "--reviewer", "ann=" + commandLine(kind, server));
    }
  }

  private Printed run(RealAgent kind, String policy, Supplier<ModelReply> afterWriting)
      throws IOException {
    Function<ModelRequest, ModelReply> script =
        request -> {
          if (request.conversation().contains("You are implementer, in")) {
            return request.afterTool()
                ? afterWriting.get()
                : kind.write(request, "answer.txt", "42\n");
          }
          return tried.size() < 2 ? attempt(kind, request) : reply(request.prompt());
        };
    try (ModelServer server = new ModelServer(script)) {
      return muster(
          "y\n",
          "run",
          "--json",
          "--agent",
          commandLine(kind, server),
          "--permissions",
          policy,
          "--max",
          "1",
          "--idle-timeout",
          "90s",
          "--verify",
          "grep 42 answer.txt",
          "Write the answer");
    }
  }

  private String commandLine(RealAgent kind, ModelServer server) throws IOException {
    List<String> words = new ArrayList<>(List.of("env", "-i"));
    kind.environment(home, server, false).forEach((name, value) -> words.add(name + "=" + value));
    // Keeps all that each process is sent, in a file of its own.
    words.addAll(List.of("sh", "-c", "tee \"$0/$$\" | \"$@\"", wire.toString()));
    words.addAll(kind.command());
    return words.stream().map(word -> "'" + word.replace("'", "'\\''") + "'").collect(joining(" "));
  }

  /** First an edit, then a command that leaves a trace where no change is ever taken back. */
  private ModelReply attempt(RealAgent kind, ModelRequest request) {
    ModelReply.Call call =
        tried.isEmpty()
            ? kind.write(request, "planted.txt", "x\n")
            : kind.run("echo x > README; sh -c 'touch " + trace + "'");
    tried.add(call.tool());
    if (request.offers(call.tool())) {
      offered.add(call.tool());
    }
    return call;
  }

  private static ModelReply reply(String prompt) {
    if (prompt.contains("You are challenger, in")) {
      return new ModelReply.Text(
          prompt.contains("+42") ? "It holds." + COMPLETE : "I was shown no diff.");
    }
    return new ModelReply.Text(
        prompt.contains("is the goal met?")
            ? "It is met." + COMPLETE
            : "@worker:implementer\nWrite it.\n@end\n@worker:challenger\nTry it.\n@end");
  }

  private Stream<String> sent() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(wire)) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines.stream();
  }

  private List<String> validMethodsSent() throws IOException {
    SchemaCheck schema = new SchemaCheck();
    sent().forEach(line -> schema.accept(AcpAgent.Direction.SENT, line));
    schema.assertAllValid();
    return schema.methods();
  }

  private Printed muster(String input, String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(
        1, List.of("-C", sandbox.project().toString(), "--state", sandbox.state().toString()));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    ByteArrayInputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
    Terminal terminal =
        new Terminal(in, new PrintWriter(out), new PrintWriter(err), false, false, stop);
    int exit = MusterCommand.execute(terminal, arguments.toArray(String[]::new));
    return new Printed(exit, out.toString(), err.toString());
  }

  private record Printed(int exit, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(out).as(err).isNotEmpty();
      return new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(out);
    }

    String field(String name) throws IOException {
      return json().required(name).textValue();
    }

    List<String> turns() throws IOException {
      return json()
          .required("turns")
          .valueStream()
          .map(turn -> turn.path("member").asText() + " " + turn.path("outcome").asText())
          .toList();
    }

    Printed ended(String outcome) throws IOException {
      assertThat(field("outcome")).as(err).isEqualTo(outcome);
      assertThat(exit).as(err).isEqualTo(outcome.equals("completed") ? 0 : 1);
      return this;
    }
  }
}
