package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The peer: a git repository outside the tree, with git's default settings. */
record ShadowGit(Path store, Path tree) {
  static ShadowGit create(Path store, Path tree) throws IOException, InterruptedException {
    ShadowGit git = new ShadowGit(Files.createDirectories(store), tree);
    git.run("init", "--quiet");
    return git;
  }

  String capture() throws IOException, InterruptedException {
    run("add", "-A");
    return run("write-tree");
  }

  void restore(String snapshot) throws IOException, InterruptedException {
    capture();
    run("read-tree", "-u", "--reset", snapshot);
  }

  List<String> changed(String from, String to) throws IOException, InterruptedException {
    return run("diff-tree", "-r", "--name-only", from, to).lines().sorted().toList();
  }

  private String run(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "GIT_DIR",
                store.toString(),
                "GIT_WORK_TREE",
                tree.toString(),
                "GIT_CONFIG_GLOBAL",
                "/dev/null"));
    return output(builder.directory(tree.toFile()));
  }

  /** What a program prints, which must succeed. */
  static String output(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new WrongAnswer(builder.command() + " failed: " + output);
    }
    return output;
  }
}
