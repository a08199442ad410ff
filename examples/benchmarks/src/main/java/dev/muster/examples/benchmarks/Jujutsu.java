package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A peer: Jujutsu, which takes a snapshot of its working copy before each command. */
record Jujutsu(String program, Path tree) {
  /** A new repository with no snapshot yet, in place of any that the tree has. */
  static Jujutsu create(Path tree) throws IOException, InterruptedException {
    String found =
        ChildProgram.output(new ProcessBuilder(ServerScript.find("examples/benchmarks/jujutsu")));
    Jujutsu jj = new Jujutsu(found.substring(found.lastIndexOf('\n') + 1), tree);
    if (Files.exists(tree.resolve(".jj"))) {
      // Not deleted, since ext4 makes files more slowly just after many were removed.
      Files.move(
          tree.resolve(".jj"),
          Files.createTempDirectory(tree.resolveSibling(""), "jj").resolve("earlier"));
    }
    jj.run("git", "init", "--no-colocate");
    return jj;
  }

  String capture() throws IOException, InterruptedException {
    return run("log", "--no-graph", "-r", "@", "-T", "commit_id");
  }

  List<String> changed(String from, String to) throws IOException, InterruptedException {
    return run("diff", "--ignore-working-copy", "--name-only", "--from", from, "--to", to)
        .lines()
        .sorted()
        .toList();
  }

  private String run(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of(program, "--quiet", "--no-pager"), Stream.of(arguments))
                .toList());
    builder.environment().keySet().removeIf(name -> name.matches("(GIT|JJ)_.*"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JJ_CONFIG", "",
                "JJ_USER", "Benchmark",
                "JJ_EMAIL", "benchmark@localhost",
                "XDG_CONFIG_HOME", tree.resolveSibling("jj-settings").toString(),
                "GIT_CONFIG_GLOBAL", "/dev/null"));
    return ChildProgram.output(builder.directory(tree.toFile()));
  }
}
