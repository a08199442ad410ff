package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The team benchmark's peer: six worktrees, made at once; for each worker's turn, at once, {@code
 * git add -A} and {@code git commit}; then a merge of each. Like a run, it starts each later turn
 * from the merged work. It does nothing for the orchestrator's turns. Beforehand it times one plain
 * {@code git worktree add}.
 */
record TeamScript(Path project, Path folder, TeamBenchmark work) {
  private static final int TARGET = TeamBenchmark.WORKERS;

  private interface Job {
    void run(int n) throws IOException, InterruptedException;
  }

  TeamBenchmark.Outcome run() throws IOException, InterruptedException, ExecutionException {
    long start = System.nanoTime();
    git(project, "worktree", "add", "--quiet", "-b", branch(-1), worktree(-1).toString());
    double oneWorktree = Samples.secondsSince(start);
    start = System.nanoTime();
    for (int n = 0; n <= TARGET; n++) {
      // Adding several at once can fail, so only the checkouts are in parallel.
      git(
          project,
          "worktree",
          "add",
          "--quiet",
          "--no-checkout",
          "-b",
          branch(n),
          worktree(n).toString());
    }
    atOnce(TARGET + 1, n -> git(worktree(n), "reset", "--hard", "--quiet"));
    long began = System.nanoTime();
    for (int iteration = 1; iteration <= TeamBenchmark.ITERATIONS; iteration++) {
      int number = iteration;
      atOnce(TARGET, n -> turn(n, number));
      for (int n = 0; n < TARGET; n++) {
        git(worktree(TARGET), "merge", "--quiet", "--no-edit", branch(n));
      }
    }
    double work = Samples.secondsSince(began);
    double whole = Samples.secondsSince(start);
    String tree = git(worktree(TARGET), "rev-parse", "HEAD^{tree}");
    return new TeamBenchmark.Outcome(whole, oneWorktree, whole - work, work, tree);
  }

  /** All at once, since on some disks it takes longer than all that is measured. */
  static void removeWorktrees(Path project)
      throws IOException, InterruptedException, ExecutionException {
    List<String> folders =
        git(project, "worktree", "list", "--porcelain")
            .lines()
            .filter(line -> line.startsWith("worktree "))
            .skip(1)
            .map(line -> line.substring("worktree ".length()))
            .toList();
    atOnce(folders.size(), n -> BenchmarkMain.remove(Path.of(folders.get(n))));
    git(project, "worktree", "prune");
  }

  private void turn(int worker, int iteration) throws IOException, InterruptedException {
    if (iteration > 1) {
      git(worktree(worker), "merge", "--quiet", "--no-edit", branch(TARGET));
    }
    work.edit(worktree(worker), worker, iteration);
    git(worktree(worker), "add", "-A");
    git(worktree(worker), "commit", "--quiet", "-m", "Edit");
  }

  private String branch(int n) {
    return folder.getFileName() + "-" + n;
  }

  private Path worktree(int n) {
    return folder.resolve(branch(n));
  }

  private static void atOnce(int count, Job job) throws InterruptedException, ExecutionException {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      List<Callable<Integer>> jobs =
          IntStream.range(0, count)
              .<Callable<Integer>>mapToObj(
                  n ->
                      () -> {
                        job.run(n);
                        return n;
                      })
              .toList();
      for (Future<Integer> done : threads.invokeAll(jobs)) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  /** With none of the user's settings, and no upkeep in the background. */
  static String git(Path in, String... arguments) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(
                    Stream.of(
                        "git",
                        "-c",
                        "user.name=Script",
                        "-c",
                        "user.email=script@localhost",
                        "-c",
                        "gc.auto=0",
                        "-c",
                        "maintenance.auto=false"),
                    Stream.of(arguments))
                .toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    return ChildProgram.output(builder.directory(in.toFile()));
  }
}
