package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A generated project in shell, for {@code proof} when it is given none. Of every four commits, one
 * adds a function with its test, one adds to that test, one rewrites the function, and one changes
 * what it does, so that the earlier test fails.
 */
final class ShellHistory {
  static final ProjectCheck CHECK = new ProjectCheck("sh check.sh", Optional.empty());

  private ShellHistory() {}

  static Path create(Path folder, int commits) throws IOException, InterruptedException {
    StringBuilder stream = new StringBuilder();
    stream.append(commit(function(0, "$1 + 0") + test(0, 0, 1)));
    stream.append(file("check.sh", "set -e\nfor t in test/*_test.sh; do echo $t; . ./$t; done\n"));
    for (int commit = 0; commit < commits; commit++) {
      int n = commit / 4 + 1;
      stream.append(
          commit(
              switch (commit % 4) {
                case 0 -> function(n, "$1 + " + n) + test(n, n, 1);
                case 1 -> test(n, n, 2);
                case 2 -> function(n, n + " + $1");
                default -> function(n, "$1 + " + (n + 1)) + test(n, n + 1, 2);
              }));
    }
    PlainGit git = new PlainGit(Files.createDirectory(folder));
    git.run("init", "-q", "-b", "main");
    git.feed(stream.toString(), "fast-import", "--quiet");
    return folder;
  }

  private static String function(int n, String sum) {
    return file("lib/add" + n + ".sh", "add" + n + "() { echo $((" + sum + ")); }\n");
  }

  private static String test(int n, int adds, int cases) {
    StringBuilder text = new StringBuilder(". ./lib/add" + n + ".sh\n");
    for (int to = 1; to <= cases; to++) {
      text.append("[ \"$(add" + n + " " + to + ")\" = " + (to + adds) + " ]\n");
    }
    return file("test/add" + n + "_test.sh", text.toString());
  }

  private static String file(String path, String text) {
    return "M 100644 inline " + path + "\n" + PlainGit.data(text);
  }

  private static String commit(String files) {
    return "commit refs/heads/main\ncommitter Benchmark <benchmark@localhost> 0 +0000\n"
        + PlainGit.data("Change")
        + files;
  }
}
