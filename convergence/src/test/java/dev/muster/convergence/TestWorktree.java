package dev.muster.convergence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A worktree of a real repository, changed as a user would change it. */
record TestWorktree(Path root) {
  /** A repository on main, with forty numbered lines in each of f.txt and src/g.txt. */
  static TestWorktree create(Path folder, String... options) {
    TestWorktree repo = new TestWorktree(folder);
    repo.write("f.txt", lines("f", 40)).write("src/g.txt", lines("g", 40));
    repo.git(
        Stream.concat(Stream.of("init", "-q", "-b", "main"), Stream.of(options))
            .toArray(String[]::new));
    return repo.commit();
  }

  static String lines(String label, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> label + " line " + n + "\n")
        .collect(joining());
  }

  TestWorktree worktree(String name) {
    return worktree(name, "HEAD");
  }

  TestWorktree worktree(String name, String from) {
    Path folder = root.resolveSibling(name);
    git(
        "worktree",
        "add",
        "-q",
        "--no-track",
        "-b",
        folder.getFileName().toString(),
        folder.toString(),
        from);
    return new TestWorktree(folder);
  }

  TestWorktree cloneTo(String name, String... options) {
    Path folder = root.resolveSibling(name);
    git(
        Stream.concat(
                Stream.of("clone", "-q", root.toUri().toString(), folder.toString()),
                Stream.of(options))
            .toArray(String[]::new));
    return new TestWorktree(folder);
  }

  TestWorktree write(String path, String text) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.writeString(root.resolve(path), text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String read(String path) {
    try {
      return Files.readString(root.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestWorktree edit(String path, int line, String text) {
    List<String> lines = new ArrayList<>(List.of(read(path).split("\n", -1)));
    lines.set(line - 1, text);
    return write(path, String.join("\n", lines));
  }

  TestWorktree prepend(String path, int count) {
    return write(path, lines("new", count) + read(path));
  }

  TestWorktree move(String from, String to) {
    try {
      Files.createDirectories(root.resolve(to).getParent());
      Files.move(root.resolve(from), root.resolve(to), StandardCopyOption.REPLACE_EXISTING);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestWorktree delete(String path) {
    try (Stream<Path> files = Files.walk(root.resolve(path))) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestWorktree commit() {
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", "work in " + root.getFileName());
    return this;
  }

  String git(String... arguments) {
    Run run = attempt(arguments);
    assertThat(run.exit()).as(run.output()).isZero();
    return run.output().strip();
  }

  record Run(int exit, String output) {}

  Run attempt(String... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "git",
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@localhost",
                "-c",
                "gc.auto=0",
                "-c",
                "maintenance.auto=false",
                "-c",
                "commit.gpgSign=false",
                "-c",
                "protocol.file.allow=always"));
    words.addAll(List.of(arguments));
    try {
      ProcessBuilder builder =
          new ProcessBuilder(words).directory(root.toFile()).redirectErrorStream(true);
      builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
      Process process = builder.start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Run(process.waitFor(), output);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
