package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A real repository, a Muster with scripted agents on SQLite, and a server for them. */
final class ServedRepository implements AutoCloseable {
  static final String P = "/projects/shop";
  static final String TOKEN = "a-token-for-the-tests";

  /** What each member does, by name; by default it only answers. */
  final Map<String, Script> scripts = new ConcurrentHashMap<>();

  final ScriptedAgent agent =
      ScriptedAgent.answering(turn -> scripts.getOrDefault(turn.name(), Script.says("Done.")));
  final Path folder;
  final Path state;
  final Path dismissed;
  final Journal journal;
  final Muster muster;
  final Presets presets;
  final ServedProject project;
  final Client client = new Client(() -> this.server);
  volatile UnaryOperator<RunOptions.Builder> options = UnaryOperator.identity();
  volatile MusterServer server;

  ServedRepository(Path temporary) throws IOException {
    Path root = temporary.toRealPath();
    folder = Files.createDirectory(root.resolve("shop"));
    state = root.resolve("state");
    Files.writeString(folder.resolve("app.py"), "one\ntwo\nthree\n");
    git("init", "--quiet", "--initial-branch=main");
    commit(".");
    dismissed = state.resolve("dismissed.json");
    journal = JdbcJournal.sqlite(state.resolve("journal.db"));
    muster = Muster.builder().project(folder).state(state).journal(journal).agent(agent).build();
    presets = Presets.of(folder).withUserFile(root.resolve("teams.json"));
    project =
        ServedProject.builder(muster, folder)
            .presets(presets)
            .dismissedIn(dismissed)
            .runOptions(team -> options.apply(RunOptions.builder()))
            .build();
    server = MusterServer.builder().project(project).token(TOKEN).start();
  }

  /** Saves a team whose workers are each given the goal, and gives its name. */
  String team(String name, String... workers) {
    Team.Builder team = Team.builder(name).mode(Team.Mode.BROADCAST);
    Stream.of(workers).forEach(worker -> team.worker(Member.of(worker, "")));
    presets.save(team.build());
    return name;
  }

  /** Starts a run, and gives its path. */
  String start(String team) {
    return start(team, "");
  }

  String start(String team, String moreFields) {
    JsonNode run =
        client
            .post(P + "/runs", "{'team':'" + team + "','goal':'Tidy up'" + moreFields + "}")
            .is(201);
    return P + "/runs/" + run.path("id").asText();
  }

  /** Follows a run to its end, and gives that event's data. */
  JsonNode finish(String run) {
    try (EventStreamReader events = client.events(run + "/events")) {
      JsonNode end = events.until("run.run_ended").path("data");
      muster.running(id(run)).ifPresent(Run::await);
      return end;
    }
  }

  static String id(String run) {
    return run.substring(run.lastIndexOf('/') + 1);
  }

  /** On another port, so that no client holds a connection to the old one. */
  void restartServer() {
    server.close();
    server = MusterServer.builder().project(project).token(TOKEN).start();
  }

  void commit(String path) throws IOException {
    git("add", path);
    git("-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-qm", "Add " + path);
  }

  void git(String... arguments) throws IOException {
    ProcessBuilder git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    git.environment().put("GIT_CONFIG_GLOBAL", state.resolve("no-config").toString());
    Process process = git.directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }

  @Override
  public void close() {
    server.close();
    muster.close();
  }
}
