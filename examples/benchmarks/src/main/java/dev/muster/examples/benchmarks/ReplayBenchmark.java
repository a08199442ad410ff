package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.convergence.Radar;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.radar.domain.RadarReport;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Replays a repository's merges as pairs of worktrees, and scores hot files against git's own merge
 * in both directions. It also counts the removed names in merges that nobody had to mend.
 */
final class ReplayBenchmark implements Benchmark {
  private static final int MOST_MERGES = 2_000;

  private final Optional<Path> repository;
  private final int generatedMerges;

  ReplayBenchmark(Optional<Path> repository, int generatedMerges) {
    this.repository = repository;
    this.generatedMerges = generatedMerges;
  }

  static ReplayBenchmark full() {
    return new ReplayBenchmark(Optional.empty(), 400);
  }

  @Override
  public Benchmark on(Path input) {
    return new ReplayBenchmark(Optional.of(PlainGit.repository(input)), 0);
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    PlainGit git = new PlainGit(Files.createDirectory(scratch.resolve("merge")));
    String head = prepare(git);
    PlainGit a = worktree(git, scratch.resolve("a"), head);
    PlainGit b = worktree(git, scratch.resolve("b"), head);
    git.run("branch", "base", head);

    ReplayScore radarScore = new ReplayScore("radar");
    ReplayScore classifierScore = new ReplayScore("classifier");
    AtomicReference<PairVerdict> classified = new AtomicReference<>();
    // A rule is given the very changes that the radar read.
    CollisionRule classify =
        (ours, theirs) -> {
          classified.set(CollisionClassifier.classify(ours, theirs));
          return List.of();
        };
    int replayed = 0;
    int skipped = 0;
    int unknown = 0;
    int unamended = 0;
    List<String> falseNames = new ArrayList<>();
    try (Radar radar =
        Radar.builder(git.folder())
            .base("base")
            .rules(List.of(classify))
            .scratch(scratch.resolve("scratch"))
            .settle(Duration.ofDays(1))
            .poll(Duration.ofDays(1))
            .build()) {
      radar.watch("a", a.folder());
      radar.watch("b", b.folder());
      for (String line :
          git.run(
                  "rev-list",
                  "--parents",
                  "--min-parents=2",
                  "--max-parents=2",
                  "--max-count=" + MOST_MERGES,
                  head)
              .lines()
              .toList()) {
        String[] ids = line.split(" ", -1);
        List<String> bases =
            git.attempt("merge-base", "--all", ids[1], ids[2]).out().lines().toList();
        if (bases.isEmpty() || bases.contains(ids[1]) || bases.contains(ids[2])) {
          skipped++;
          continue;
        }
        git.run("update-ref", "refs/heads/base", bases.get(0));
        checkOut(a, ids[1]);
        checkOut(b, ids[2]);
        if (bases.size() == 1) {
          b.run("reset", "-q", "--soft", "base");
        }
        RadarReport report = radar.scan().join();
        Set<String> truth = new TreeSet<>(conflicts(git, ids[2], ids[1]));
        Set<String> asCommitted = conflicts(git, ids[1], ids[2]);
        truth.addAll(asCommitted);
        if (asCommitted.isEmpty()
            && git.run("write-tree").equals(git.run("rev-parse", ids[0] + "^{tree}"))) {
          unamended++;
          report.collisions().stream()
              .flatMap(collision -> collision.files().stream())
              .filter(file -> file.names().isPresent())
              .findFirst()
              .ifPresent(
                  file ->
                      falseNames.add(
                          "removed-name in "
                              + ids[0]
                              + ": "
                              + file.path()
                              + " uses "
                              + file.names().orElseThrow().get(0).name()));
        }
        boolean known = report.unknown().isEmpty();
        radarScore.add(
            ids[0],
            truth,
            hot(
                report.collisions().stream()
                    .filter(report::isConfirmed)
                    .flatMap(it -> it.files().stream())));
        classifierScore.add(
            ids[0],
            truth,
            known ? hot(requireNonNull(classified.get()).files().stream()) : Set.of());
        unknown += known ? 0 : 1;
        replayed++;
      }
    }
    out.format(
        Locale.ROOT,
        "%s: %d merges replayed, of which %d were unknown; %d with work on one side only, or no common commit, left out%n%n",
        repository.isPresent() ? "commit " + head : "a generated history",
        replayed,
        unknown,
        skipped);
    TextTable table =
        new TextTable("", "conflicted files", "called hot", "rightly", "precision", "recall");
    ObjectNode figures =
        JsonNodeFactory.instance.objectNode().put("merges", replayed).put("unknown", unknown);
    figures
        .put("unamended", unamended)
        .put("falseNames", Math.round(1e4 * falseNames.size() / Math.max(1, unamended)) / 1e4);
    radarScore.report(table, figures);
    classifierScore.report(table, figures);
    table.print(out);
    Stream.concat(radarScore.mistakes(), classifierScore.mistakes()).forEach(out::println);
    out.println(
        falseNames.size() + " of " + unamended + " clean, unamended merges raise removed-name");
    falseNames.forEach(out::println);
    return figures;
  }

  /** A repository of our own, which borrows the given one's objects. Gives the newest commit. */
  private String prepare(PlainGit git) throws IOException, InterruptedException {
    if (repository.isEmpty()) {
      git.run("init", "-q", "-b", "main");
      git.configured().feed(new ReplayHistory().stream(generatedMerges), "fast-import", "--quiet");
      return git.run("rev-parse", "main");
    }
    PlainGit source = new PlainGit(repository.get());
    git.run(
        "init",
        "-q",
        "-b",
        "main",
        "--object-format=" + source.run("rev-parse", "--show-object-format"));
    Path common = Path.of(source.run("rev-parse", "--path-format=absolute", "--git-common-dir"));
    Files.writeString(
        git.folder().resolve(".git/objects/info/alternates"), common.resolve("objects") + "\n");
    if (Files.exists(common.resolve("shallow"))) {
      Files.copy(common.resolve("shallow"), git.folder().resolve(".git/shallow"));
    }
    git.configured();
    return source.run("rev-parse", "HEAD");
  }

  private static PlainGit worktree(PlainGit git, Path folder, String commit)
      throws IOException, InterruptedException {
    git.run("worktree", "add", "-q", "--detach", folder.toString(), commit);
    return new PlainGit(folder);
  }

  private static void checkOut(PlainGit git, String commit)
      throws IOException, InterruptedException {
    WrongAnswer.unlessEqual(
        "the exit code of checking out " + commit,
        0,
        git.attempt("checkout", "-q", "-f", "--detach", commit).exit());
  }

  /** The files that a real merge, in a checkout, leaves unmerged. */
  private static Set<String> conflicts(PlainGit git, String ours, String theirs)
      throws IOException, InterruptedException {
    checkOut(git, ours);
    int exit = git.attempt("merge", "-q", "--no-commit", "--no-ff", theirs).exit();
    if (exit == 0) {
      return Set.of();
    }
    WrongAnswer.unlessEqual("the exit code of merging " + theirs + " into " + ours, 1, exit);
    return Stream.of(git.run("ls-files", "-z", "--unmerged").split("\0", -1))
        .filter(entry -> !entry.isEmpty())
        // Git moves a file aside, under its side's name, when a folder wants its place.
        .map(
            entry ->
                entry
                    .substring(entry.indexOf('\t') + 1)
                    .replaceFirst("~(HEAD|" + theirs + ")$", ""))
        .collect(toSet());
  }

  /** The files that are said to conflict. */
  private static Set<String> hot(Stream<Overlap> files) {
    return files
        .filter(file -> file.isHot() && !file.kind().equals(Overlap.REMOVED_NAME))
        .map(Overlap::path)
        .collect(toSet());
  }
}
