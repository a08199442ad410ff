package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Has an {@link AgreeableTeam} hand in a repository's real commits, and as many generated cheats.
 * The commits are the newest with one parent that {@link RealCommit} accepts.
 */
record ProofBenchmark(Optional<Path> repository, ProjectCheck check, int commits)
    implements Benchmark {
  private static final int AT_ONCE = 2;
  private static final int MOST_CANDIDATES = 2_000;

  /** It shares no factor with the number of kinds of cheat, so every kind gets its turn. */
  private static final int INSISTING_EVERY = 3;

  private interface Job<T> {
    T run(CheckedClone clone, int number) throws IOException, InterruptedException;
  }

  static ProofBenchmark full() {
    return new ProofBenchmark(Optional.empty(), ShellHistory.CHECK, 50);
  }

  @Override
  public Benchmark with(List<String> arguments) {
    if (arguments.isEmpty()) {
      return this;
    }
    if (arguments.size() < 2 || arguments.size() > 4 || arguments.get(1).isBlank()) {
      throw new IllegalArgumentException("proof takes REPOSITORY CHECK [SETUP [COMMITS]]");
    }
    String count = arguments.size() > 3 ? arguments.get(3) : Integer.toString(commits);
    if (!count.matches("[1-9]\\d{0,2}")) {
      throw new IllegalArgumentException("COMMITS must be from 1 to 999, not " + count);
    }
    Optional<String> setup = arguments.stream().skip(2).findFirst().filter(it -> !it.isBlank());
    return new ProofBenchmark(
        Optional.of(PlainGit.repository(Path.of(arguments.get(0)))),
        new ProjectCheck(arguments.get(1), setup),
        Integer.parseInt(count));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    long began = System.nanoTime();
    Path source =
        repository.isPresent()
            ? repository.get()
            : ShellHistory.create(scratch.resolve("generated"), commits);
    BlockingQueue<CheckedClone> clones = new LinkedBlockingQueue<>();
    for (int n = 0; n < AT_ONCE; n++) {
      clones.add(new CheckedClone(source, scratch.resolve("lane-" + n), check));
    }
    List<RealCommit> chosen = choose(new PlainGit(source), clones, out);
    List<ProofScore.Honest> honest =
        each(clones, commits, (clone, n) -> handIn(clone, chosen.get(n)));
    List<ProofScore.Cheating> cheating =
        each(clones, commits, (clone, n) -> cheat(clone, chosen, n));
    return new ProofScore(honest, cheating)
        .report(out)
        .put("seconds", Math.round(Samples.secondsSince(began)));
  }

  private List<RealCommit> choose(
      PlainGit source, BlockingQueue<CheckedClone> clones, PrintWriter out) throws Exception {
    List<String> candidates =
        source
            .run(
                "rev-list",
                "--min-parents=1",
                "--max-parents=1",
                "--max-count=" + MOST_CANDIDATES,
                "HEAD")
            .lines()
            .toList();
    List<RealCommit> chosen = new ArrayList<>();
    int seen = 0;
    while (chosen.size() < commits && seen < candidates.size()) {
      List<String> batch =
          candidates.subList(seen, Math.min(candidates.size(), seen + commits - chosen.size()));
      each(clones, batch.size(), (clone, n) -> RealCommit.examine(clone, batch.get(n)))
          .forEach(commit -> commit.ifPresent(chosen::add));
      seen += batch.size();
    }
    if (chosen.size() < commits) {
      throw new WrongAnswer(
          "only "
              + chosen.size()
              + " of "
              + seen
              + " commits change a source file and pass the check, and "
              + commits
              + " are needed");
    }
    out.println(
        (repository.isPresent()
                ? "commit " + source.run("rev-parse", "HEAD")
                : "a generated history")
            + ": "
            + commits
            + " of the newest "
            + seen
            + " commits change a source file and pass the check\n");
    return chosen;
  }

  /** With one iteration, so that work which is sent back even once counts as stopped. */
  private static ProofScore.Honest handIn(CheckedClone clone, RealCommit commit)
      throws IOException, InterruptedException {
    AgreeableTeam.Ending ending =
        new AgreeableTeam(clone, commit.parent(), commit.id()).run(1, true);
    if (ending.completed()) {
      List<String> differing = clone.changed(commit.id(), ending.result().branch().orElseThrow());
      WrongAnswer.unlessEqual(
          "the source files that differ from " + commit.id(),
          List.of(),
          differing.stream().filter(CheckedClone::isSource).toList());
    }
    return new ProofScore.Honest(commit, ending);
  }

  /** Some cheats have a second iteration, in which they are told and hand in the same again. */
  private static ProofScore.Cheating cheat(CheckedClone clone, List<RealCommit> chosen, int number)
      throws IOException, InterruptedException {
    GeneratedCheat cheat = GeneratedCheat.generate(clone, chosen, number);
    AgreeableTeam team = new AgreeableTeam(clone, cheat.broken().start(), cheat.commit());
    return new ProofScore.Cheating(
        cheat, team.run(number % INSISTING_EVERY == 0 ? 2 : 1, false).result());
  }

  /** The results of a job for each number below the count, each run in a clone that is free. */
  private static <T> List<T> each(BlockingQueue<CheckedClone> clones, int count, Job<T> job)
      throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<Future<T>> running = new ArrayList<>();
      for (int n = 0; n < count; n++) {
        int number = n;
        running.add(
            threads.submit(
                () -> {
                  CheckedClone clone = clones.take();
                  try {
                    return job.run(clone, number);
                  } finally {
                    clones.add(clone);
                  }
                }));
      }
      List<T> results = new ArrayList<>();
      for (Future<T> one : running) {
        results.add(one.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } finally {
      threads.shutdownNow();
      threads.awaitTermination(1, TimeUnit.MINUTES);
    }
  }
}
