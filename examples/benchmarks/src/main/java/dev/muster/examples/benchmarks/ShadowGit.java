package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A peer: a git repository outside the tree, with git's settings for large trees. */
record ShadowGit(Path store, Path tree) {
  static ShadowGit create(Path store, Path tree) throws IOException, InterruptedException {
    ShadowGit git = new ShadowGit(Files.createDirectories(store), tree);
    git.run("init", "--quiet");
    git.run("config", "feature.manyFiles", "true");
    git.run("config", "core.splitIndex", "true");
    Files.writeString(Files.createDirectories(store.resolve("info")).resolve("exclude"), "/.jj\n");
    return git;
  }

  /** Scans the tree. */
  String capture() throws IOException, InterruptedException {
    run("add", "-A");
    return run("write-tree");
  }

  /** Looks at these paths alone. */
  String capture(List<String> changed) throws IOException, InterruptedException {
    run(
        Stream.concat(Stream.of("update-index", "--add", "--remove", "--"), changed.stream())
            .toArray(String[]::new));
    return run("write-tree");
  }

  /** Saves the present, as a rewind does, and then writes only the files that differ from it. */
  String restore(String snapshot) throws IOException, InterruptedException {
    return run("read-tree", "-m", "-u", capture(), snapshot);
  }

  /** The same by naming those files, which is quicker and overwrites a save made meanwhile. */
  String restorePaths(String snapshot) throws IOException, InterruptedException {
    return run(
        Stream.concat(
                Stream.of("restore", "--staged", "--worktree", "--source=" + snapshot, "--"),
                changed(capture(), snapshot).stream())
            .toArray(String[]::new));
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
    return ChildProgram.output(builder.directory(tree.toFile()));
  }
}
