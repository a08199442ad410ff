package dev.muster.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A bare remote, a user's clone with a commit that the remote lacks, and one journal. */
public final class FleetFixture implements AutoCloseable {
  public final Journal journal;
  final Path remote;
  final Path user;

  private final Path folder;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  public FleetFixture(Path folder) {
    this(folder, Journal.inMemory());
  }

  FleetFixture(Path folder, Journal journal) {
    this.folder = folder;
    this.journal = journal;
    remote = folder.resolve("remote.git");
    user = folder.resolve("user");
    git(folder, "init", "-q", "--template=", "-b", "main", "user");
    git(user, "commit", "-q", "--allow-empty", "-m", "First");
    git(folder, "clone", "-q", "--template=", "--bare", "user", "remote.git");
    write(user.resolve("README"), "hello\n");
    git(user, "add", "README");
    git(user, "commit", "-q", "-m", "Second");
  }

  /** The user's clone, or a new one of this name. */
  Path folderOf(String name) {
    if (!Files.exists(folder.resolve(name))) {
      git(folder, "clone", "-q", "--template=", "--no-local", "remote.git", name);
    }
    return folder.resolve(name);
  }

  Muster.Builder machine(String name) {
    return Muster.builder()
        .project(folderOf(name))
        .state(folder.resolve(name + "-state"))
        .noCheckpoints();
  }

  Fleet client(String address, UnaryOperator<Fleet.Builder> settings) {
    return keep(
        settings
            .apply(Fleet.builder(address, journal, machine("user")).remote(remote.toString()))
            .connect());
  }

  Fleet worker(String address, String name, Agent agent, WorkOptions.Builder options) {
    Fleet fleet =
        keep(
            Fleet.builder(address, journal, machine(name).agent(agent)).remote("origin").connect());
    fleet.work(options.build());
    return fleet;
  }

  <T extends AutoCloseable> T keep(T closeable) {
    open.push(closeable);
    return closeable;
  }

  /** The files on a branch, with their text. */
  static Map<String, String> files(Path repository, String branch) {
    Map<String, String> files = new TreeMap<>();
    git(repository, "ls-tree", "-r", "--name-only", branch)
        .lines()
        .forEach(name -> files.put(name, git(repository, "show", branch + ":" + name)));
    return files;
  }

  static void write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String git(Path in, String... arguments) {
    List<String> words =
        Stream.concat(
                Stream.of("git", "-c", "user.name=Test", "-c", "user.email=test@localhost"),
                Stream.of(arguments))
            .toList();
    ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    try {
      Process git = builder.directory(in.toFile()).start();
      String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      if (git.onExit().join().exitValue() != 0) {
        throw new AssertionError(words + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
    journal.close();
  }
}
