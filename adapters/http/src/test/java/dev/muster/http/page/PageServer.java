package dev.muster.http.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.http.MusterServer;
import dev.muster.http.ServedProject;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A new git repository, served on loopback, whose agents each test scripts. */
final class PageServer implements AutoCloseable {
  static final String NOTES = "one\ntwo\nthree\nfour\nfive\n";

  final Path folder;
  final Presets presets;
  final Muster muster;
  private final ServedProject project;
  private volatile Supplier<RunOptions.Builder> options = RunOptions::builder;
  private MusterServer server;

  PageServer(Path root) throws IOException, InterruptedException {
    folder = Files.createDirectory(root.resolve("notes"));
    git("init", "-b", "main");
    git("config", "user.name", "Test");
    git("config", "user.email", "test@localhost");
    commit("notes.txt", NOTES);
    presets = Presets.of(folder).withUserFile(root.resolve("teams.json"));
    muster = muster(folder);
    project =
        ServedProject.builder(muster, folder)
            .presets(presets)
            .runOptions(team -> options.get())
            .build();
    server = MusterServer.builder().project(project).port(0).start();
  }

  /** All that are made for a folder share its journal, even across processes. */
  static Muster muster(Path folder) {
    Path state = folder.resolveSibling("state");
    return Muster.builder()
        .project(folder)
        .state(state)
        .journal(JdbcJournal.sqlite(state.resolve("journal.db")))
        .build();
  }

  void commit(String path, String content) throws IOException, InterruptedException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), content);
    git("add", ".");
    git("commit", "-m", "Write " + path);
  }

  void runWith(Supplier<RunOptions.Builder> options) {
    this.options = options;
  }

  String address() {
    return server.page().toString();
  }

  String token() {
    return server.token();
  }

  void stopServer() {
    server.close();
  }

  /** On the same port. */
  void startServer(String token) {
    server = MusterServer.builder().project(project).port(server.port()).token(token).start();
  }

  String git(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
    builder.environment().put("GIT_CONFIG_GLOBAL", folder.resolveSibling("no-config").toString());
    Process git = builder.redirectErrorStream(true).start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8);
    assertThat(git.waitFor()).as(output).isZero();
    return output;
  }

  @Override
  public void close() {
    server.close();
    muster.close();
  }
}
