package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import dev.muster.jdbc.JdbcJournal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files of one run that is killed and resumed until it ends. */
record KilledRun(Path folder) {
  static KilledRun create(Path folder) throws IOException {
    KilledRun trial = new KilledRun(folder);
    Files.createDirectories(trial.project());
    Files.createFile(trial.agentLog());
    Files.writeString(trial.project().resolve("README"), "A project.\n");
    trial.git("init", "--quiet", "--template=", "--initial-branch=main");
    trial.git("add", ".");
    trial.git("-c", "user.name=M", "-c", "user.email=m@localhost", "commit", "-qm", "Begin");
    return trial;
  }

  Path project() {
    return folder.resolve("project");
  }

  Path state() {
    return folder.resolve("state");
  }

  Path journal() {
    return state().resolve("journal.db");
  }

  Path agentLog() {
    return folder.resolve("agent.log");
  }

  /** Reads a copy, so that the next host finds the files just as the killed one left them. */
  Map<String, List<Journal.Entry>> stored() throws IOException {
    Path copies = Files.createTempDirectory(folder, "copy");
    for (String name : List.of("journal.db", "journal.db-wal")) {
      if (Files.exists(state().resolve(name))) {
        Files.copy(state().resolve(name), copies.resolve(name));
      }
    }
    try (Journal copy = JdbcJournal.sqlite(copies.resolve("journal.db"))) {
      return StoredEvents.of(copy);
    }
  }

  /**
   * Checks that the run's one branch holds just the team's files, and the checkout none of them.
   */
  void checkWork() throws IOException {
    String branch = git("for-each-ref", "--format=%(refname)", "refs/heads/muster");
    WrongAnswer.unlessEqual("branches in " + folder, 1L, branch.lines().count());
    List<String> files = new ArrayList<>(List.of("README"));
    for (int step = 1; step <= StepTeam.STEPS; step++) {
      String file = StepTeam.file(step);
      files.add(file);
      WrongAnswer.unlessEqual(
          file + " in " + folder, StepTeam.content(step), git("show", branch + ":" + file));
    }
    WrongAnswer.unlessEqual(
        "files in " + folder, files, git("ls-tree", "-r", "--name-only", branch).lines().toList());
    WrongAnswer.unlessEqual("changes to " + project(), "", git("status", "--porcelain"));
  }

  private String git(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(project().toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
    Process git = builder.start();
    String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
    if (git.onExit().join().exitValue() != 0) {
      throw new WrongAnswer(builder.command() + " failed in " + project() + ": " + output);
    }
    return output;
  }
}
