package dev.muster.examples.benchmarks;

import dev.muster.convergence.Radar;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.convergence.collision.spi.MergeCheck;
import dev.muster.convergence.radar.domain.RadarReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Counts the checks that trial merges need to find one bad pair, and to clear all the others. */
record TrialChecks(int worktrees) {
  private static final int PAIRS = 8;

  /** The most over some seeded choices of the pair. */
  int most(Path folder) throws IOException, InterruptedException {
    PlainGit main = new PlainGit(Files.createDirectories(folder.resolve("main")));
    main.run("init", "-q", "-b", "main");
    main.configured().run("commit", "-q", "--allow-empty", "-m", "Begin");
    List<String> names = IntStream.range(0, worktrees).mapToObj(i -> "w" + (100 + i)).toList();
    for (String name : names) {
      main.run("worktree", "add", "-q", folder.resolve(name).toString());
      Files.writeString(folder.resolve(name).resolve(name), name + "\n");
    }
    Random random = new Random(22);
    List<List<String>> pairs = new ArrayList<>();
    for (int pair = 0; pair < Math.min(PAIRS, worktrees - 1); pair++) {
      List<String> shuffled = new ArrayList<>(names);
      Collections.shuffle(shuffled, random);
      pairs.add(shuffled.stream().limit(2).sorted().toList());
    }
    // Checks are counted and not timed, so the choices may share the machine.
    return pairs.stream()
        .distinct()
        .parallel()
        .mapToInt(bad -> checks(folder, bad))
        .max()
        .orElse(0);
  }

  private static int checks(Path folder, List<String> bad) {
    AtomicInteger checks = new AtomicInteger();
    MergeCheck check =
        checkout -> {
          checks.incrementAndGet();
          return bad.stream().allMatch(name -> Files.exists(checkout.resolve(name)))
              ? TrialVerdict.failed("both are here")
              : TrialVerdict.passed();
        };
    try (Radar radar =
        Radar.builder(folder.resolve("main"))
            .allWorktrees()
            .scratch(folder.resolve("scratch-" + String.join("-", bad)))
            .verify(check)
            .build()) {
      RadarReport report = radar.verify().join();
      WrongAnswer.unlessEqual("what stays unknown", List.of(), report.unknown());
      WrongAnswer.unlessEqual(
          "the pairs that are blamed",
          List.of(bad),
          report.collisions().stream().map(it -> List.of(it.sessionA(), it.sessionB())).toList());
    }
    return checks.get();
  }
}
