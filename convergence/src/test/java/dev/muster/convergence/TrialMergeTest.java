package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.convergence.collision.spi.MergeCheck;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.time.spi.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Merges that git takes and that then break, on real repositories with a real shell. */
class TrialMergeTest extends RadarFixture {
  /** Passes unless one side has made the limit low and another has made the load high. */
  private static final String CHECK =
      "if [ $(cat load) -gt $(cat limit) ]; then echo FAILED: load is over the limit; exit 1; fi";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger checks = new AtomicInteger();
  private TestWorktree a;
  private TestWorktree b;

  @BeforeEach
  void changeBothSides() {
    main.write("limit", "10\n").write("load", "1\n").write(".gitignore", "built\n.env\n").commit();
    a = main.worktree("a").write("limit", "5\n").commit();
    b = main.worktree("b").write("load", "7\n");
  }

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  @Test
  void aMergeThatFailsWhereEachPassesIsHotAndTheRepositoryIsNotWritten() throws IOException {
    main.worktree("c").write("notes", "c\n");
    List<String> before = repositoryFiles();
    Radar radar =
        start(
            builder(main)
                .allWorktrees()
                .setup("test ! -e built && touch built")
                .verify("git status --porcelain && git tag x && " + CHECK));
    RadarReport report = time.await(radar.verify());
    assertThat(describe(report)).containsExactly("a b hot check .");
    assertThat(report.collisions().get(0).files().get(0).check())
        .contains(new FailedCheck(List.of("a", "b"), "FAILED: load is over the limit\n"));
    assertThat(repositoryFiles()).isEqualTo(before);
    try (Stream<Path> left = Files.walk(folder.resolve("scratch"))) {
      assertThat(left).noneMatch(path -> path.endsWith("trial"));
    }
  }

  @Test
  void itWaitsForQuietRemembersByTreeAndKeepsACollisionUntilItIsRuledOut() {
    Radar radar = start(builder(main).allWorktrees().verify(this::check));
    assertThat(describe(scan(radar))).containsExactly("unknown [a, b]");
    time.advance(Duration.ofSeconds(9));
    assertThat(checks).hasValue(0);
    time.advance(Duration.ofSeconds(2));
    assertThat(describe(radar.report())).containsExactly("a b hot check .");
    int spent = checks.get();

    b.commit();
    RadarReport unsure = scan(radar);
    assertThat(unsure.isConfirmed(unsure.collisions().get(0))).isFalse();
    assertThat(describe(time.await(radar.verify()))).containsExactly("a b hot check .");
    assertThat(checks).hasValue(spent);

    b.write("load", "3\n");
    assertThat(describe(time.await(radar.verify()))).isEmpty();
    assertThat(checks).hasValue(spent + 1);
    assertThat(stored()).containsExactly("CollisionFound", "CollisionResolved");
  }

  @Test
  void aCheckCanReadTheHistoryOfAShallowClone() throws IOException {
    String first = main.git("rev-parse", "HEAD~1").strip();
    Path git = main.root().resolve(".git");
    Files.writeString(git.resolve("shallow"), main.git("rev-parse", "HEAD").strip() + "\n");
    Files.delete(git.resolve("objects/" + first.substring(0, 2) + "/" + first.substring(2)));

    Radar radar = start(builder(main).allWorktrees().verify("git log >/dev/null && " + CHECK));

    assertThat(describe(time.await(radar.verify()))).containsExactly("a b hot check .");
  }

  @Test
  void aSideThatFailsAloneBlamesNobody() {
    b.write("load", "70\n");
    assertThat(reasons(builder(main).verify(CHECK)))
        .containsExactly("b fails the check by itself: FAILED: load is over the limit");
  }

  @Test
  void oneThatTheBaseBreaksFailsAloneAndItsPeerIsNotBlamedForCatchingUp() {
    main.write("limit", "6\n").commit();
    a.git("reset", "-q", "--hard", "main");
    a.write("notes", "a\n");
    assertThat(reasons(builder(main).verify(CHECK)))
        .containsExactly("b fails the check by itself: FAILED: load is over the limit");
  }

  @Test
  void oneThatConflictsWithTheBaseDoesNotKeepTheOthersFromBeingTried() {
    main.worktree("c").write("notes", "c\n");
    main.write("notes", "main\n").commit();
    main.worktree("d").write("more", "d\n");
    assertThat(describe(time.await(start(builder(main).allWorktrees().verify(CHECK)).verify())))
        .containsExactly(
            "a b hot check .",
            "c against the base [notes]",
            "unknown [a, c]",
            "unknown [b, c]",
            "unknown [c, d]");
  }

  @Test
  void aFailureNamesFilesFromTheRootAndAFolderThatItLockedIsRemoved() {
    Radar radar =
        start(
            builder(main)
                .allWorktrees()
                .verify(
                    "mkdir -p built/in && chmod 500 built && echo \"$(pwd)/load\" && " + CHECK));
    assertThat(time.await(radar.verify()).collisions().get(0).files().get(0).check())
        .contains(new FailedCheck(List.of("a", "b"), "load\nFAILED: load is over the limit\n"));
  }

  @Test
  void aCheckThatCannotRunFloodsOrIsFlakyIsUnknown() {
    assertThat(reasons(builder(main).verify("no-such-program")))
        .singleElement()
        .asString()
        .contains("could not be run", "no-such-program");
    assertThat(reasons(builder(main).verify("head -c 40000000 /dev/zero")))
        .containsExactly("the check printed more than 32 MB");
    assertThat(
            reasons(
                builder(main)
                    .verify(
                        checkout ->
                            checks.incrementAndGet() == 1
                                ? TrialVerdict.failed("")
                                : TrialVerdict.passed())))
        .singleElement()
        .asString()
        .contains("flaky");
    assertThat(
            reasons(
                builder(main)
                    .verify(
                        checkout -> {
                          throw new IOException("no compiler");
                        })))
        .singleElement()
        .asString()
        .contains("no compiler");
    b.write("large", "x".repeat(2 << 20));
    assertThat(reasons(builder(main).verify("true").trialSizeLimit(1)))
        .singleElement()
        .asString()
        .contains("limit of 1 MB");
  }

  @Test
  void aCheckThatHangsOrFillsItsFolderIsStoppedAndScansGoOnMeanwhile() throws Exception {
    for (int megabytes : List.of(0, 2)) {
      CompletableFuture<Void> began = new CompletableFuture<>();
      MergeCheck hanging =
          checkout -> {
            Files.write(checkout.resolve("built"), new byte[megabytes << 20]);
            began.complete(null);
            new CountDownLatch(1).await();
            return TrialVerdict.passed();
          };
      try (Radar radar =
          builder(main)
              .scheduler(waitingForThreads())
              .executor(threads)
              .allWorktrees()
              .trialSizeLimit(1)
              .poll(Duration.ofDays(1))
              .verify(hanging)
              .build()) {
        CompletableFuture<RadarReport> verified = radar.verify();
        runUntil(began);
        CompletableFuture<RadarReport> scanned = radar.scan();
        runUntil(scanned);
        assertThat(describe(scanned.join())).containsExactly("unknown [a, b]");
        time.advance(Duration.ofSeconds(megabytes == 0 ? 600 : 2));
        runUntil(verified);
        assertThat(verified.join().unknown())
            .singleElement()
            .asString()
            .contains(megabytes == 0 ? "longer than 10" : "limit of 1 MB");
      }
    }
  }

  @Test
  void aCheckIsStoppedOnceItCanSettleNoPair() {
    CompletableFuture<Void> began = new CompletableFuture<>();
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    MergeCheck hanging =
        checkout -> {
          try {
            began.complete(null);
            new CountDownLatch(1).await();
            return TrialVerdict.passed();
          } finally {
            stopped.complete(null);
          }
        };
    try (Radar radar =
        builder(main)
            .scheduler(waitingForThreads())
            .executor(threads)
            .allWorktrees()
            .poll(Duration.ofDays(1))
            .verify(hanging)
            .build()) {
      CompletableFuture<RadarReport> verified = radar.verify();
      runUntil(began);
      b.git("checkout", "-q", ".");
      runUntil(radar.scan());
      runUntil(stopped);
      runUntil(verified);
      assertThat(describe(verified.join())).isEmpty();
    }
  }

  @Test
  void aSecretThatTheSetupFetchedIsNotInTheExcerpt() {
    Radar radar =
        start(
            builder(main)
                .allWorktrees()
                .setup("echo API_KEY=abcdef0123456789xyz > .env")
                .verify("cat .env; " + CHECK));
    assertThat(
            time.await(radar.verify())
                .collisions()
                .get(0)
                .files()
                .get(0)
                .check()
                .orElseThrow()
                .excerpt())
        .contains("over the limit")
        .doesNotContain("abcdef0123456789xyz");
  }

  @Test
  void aSetupWithNoCheckAndVerifyingWithNoneAreRefused() {
    assertThatThrownBy(() -> builder(main).setup("true").build())
        .hasMessageContaining("needs a command to verify");
    assertThatThrownBy(() -> radar().verify()).hasMessageContaining("has no check");
  }

  @Test
  void aRemovedNameIsHotByDefaultWithBothPlacesAndNeedsNoCheck() {
    main.write("lib.py", "import os\n\ndef total(items):\n    return 0\n").commit();
    TestWorktree remover = main.worktree("x").edit("lib.py", 3, "def add(items):");
    TestWorktree user = main.worktree("y").write("new/report.py", "import lib\n\nlib.total([])\n");
    Radar radar = start(builder(main).verify(this::check));
    radar.watch("x", remover.root());
    radar.watch("y", user.root());
    RadarReport report = time.await(radar.verify());
    assertThat(describe(report)).containsExactly("x y hot removed-name new/report.py");
    assertThat(report.collisions().get(0).files().get(0).names())
        .contains(List.of(new RemovedName("total", true, "lib.py", 3, 3)));
    assertThat(checks).hasValue(0);

    user.prepend("new/report.py", 2);
    assertThat(
            scan(radar).collisions().get(0).files().get(0).names().orElseThrow().get(0).usedLine())
        .isEqualTo(5);
    assertThat(stored()).containsExactly("CollisionFound");
    remover.write("lib.py", remover.read("lib.py") + "total = add\n");
    assertThat(describe(time.await(radar.verify()))).isEmpty();
  }

  /** Virtual time, in which a wait lasts until work on other threads has ended. */
  private Scheduler waitingForThreads() {
    return new Scheduler() {
      @Override
      public Instant now() {
        return time.now();
      }

      @Override
      public void execute(Runnable task) {
        time.execute(task);
      }

      @Override
      public Timer schedule(Duration delay, Runnable task) {
        return time.schedule(delay, task);
      }

      @Override
      public <T> T await(CompletableFuture<T> future) {
        runUntil(future);
        return future.join();
      }
    };
  }

  private void runUntil(CompletableFuture<?> done) {
    while (!done.isDone()) {
      time.runUntilIdle();
      Thread.onSpinWait();
    }
  }

  private TrialVerdict check(Path checkout) throws IOException {
    checks.incrementAndGet();
    return Integer.parseInt(Files.readString(checkout.resolve("load")).strip())
            > Integer.parseInt(Files.readString(checkout.resolve("limit")).strip())
        ? TrialVerdict.failed("over")
        : TrialVerdict.passed();
  }

  private List<String> reasons(Radar.Builder builder) {
    try (Radar radar = builder.allWorktrees().build()) {
      RadarReport report = time.await(radar.verify());
      assertThat(report.collisions()).isEmpty();
      return report.unknown().stream().map(RadarReport.Unknown::reason).toList();
    }
  }

  private List<String> repositoryFiles() throws IOException {
    try (Stream<Path> files = Files.walk(main.root().resolve(".git"))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file + " " + file.toFile().length())
          .sorted()
          .toList();
    }
  }
}
