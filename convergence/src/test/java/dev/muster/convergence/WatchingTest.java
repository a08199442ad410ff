package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.git.internal.GitDiffer;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A radar that lives while its worktrees change. */
class WatchingTest extends RadarFixture {
  @Test
  void aHundredScansLeaveTheRepositoryAsItWas() throws IOException {
    TestWorktree a = main.worktree("a").edit("f.txt", 20, "a").commit();
    TestWorktree b = main.worktree("b").write("untracked", "b");
    main.edit("f.txt", 20, "base").commit();
    assertThat(a.attempt("rebase", "main").output()).contains("CONFLICT");
    main.write(".git/worktrees/b/index.lock", "");
    Map<Path, String> before = contents(main.root().resolve(".git"));
    Radar radar = radar();
    for (int look = 0; look < 100; look++) {
      b.edit("f.txt", 20, "b " + look / 10);
      assertThat(describe(scan(radar)))
          .containsExactly("a b hot content f.txt [20]", "b against the base [f.txt]");
      time.advance(Duration.ofSeconds(2));
    }
    radar.close();
    assertThat(contents(main.root().resolve(".git"))).isEqualTo(before);
    assertThat(folder.resolve("scratch")).isEmptyDirectory();
    assertThat(b.git("status", "--porcelain")).isEqualTo("M f.txt\n?? untracked");
    assertThat(time.pendingTimers()).isZero();
  }

  @Test
  void aSaveIsReportedWithNoCallFromTheHost() throws Exception {
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b");
    CompletableFuture<Collision> seen = new CompletableFuture<>();
    try (Radar radar = Radar.builder(main.root()).allWorktrees().build()) {
      radar.scan().join();
      radar.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof RadarEvent.CollisionFound found) {
              seen.complete(found.collision());
            }
          });
      b.edit("f.txt", 20, "b");
      assertThat(seen.get(60, TimeUnit.SECONDS).severity()).isEqualTo(CollisionSeverity.HOT);
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.matches("muster-(work|sched).*"));
  }

  @Test
  void withNoEventsEveryPollReadsEverything() {
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b");
    Radar radar = start(builder(main).allWorktrees().fileEvents(FileEvents.none()));
    scan(radar);
    b.edit("f.txt", 20, "b");
    time.advance(Duration.ofSeconds(2));
    assertThat(describe(radar.report())).containsExactly("a b hot content f.txt [20]");
  }

  @Test
  void theSlowFullReadMakesUpForALostEvent() {
    FileEvents losesAll =
        (root, changed) ->
            new FileEvents.Watch() {
              @Override
              public boolean flush() {
                return true;
              }

              @Override
              public void close() {}
            };
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b");
    Radar radar = start(builder(main).allWorktrees().fileEvents(losesAll));
    scan(radar);
    b.edit("f.txt", 20, "b");
    time.advance(Duration.ofSeconds(10));
    assertThat(describe(radar.report())).isEmpty();
    time.advance(Duration.ofSeconds(30));
    assertThat(describe(radar.report())).containsExactly("a b hot content f.txt [20]");
  }

  @Test
  void worktreesAreFoundAsTheyComeAndGo() {
    Radar radar = radar();
    main.worktree("a").edit("f.txt", 20, "a");
    Path inside = main.root().resolve("trees/a");
    main.git("worktree", "add", "-q", "--detach", inside.toString());
    new TestWorktree(inside).edit("f.txt", 20, "inside");
    time.advance(Duration.ofSeconds(2));
    String outer = folder.getFileName() + "/a";
    assertThat(radar.report().sessions()).containsExactlyInAnyOrder("main", "trees/a", outer);
    assertThat(radar.report().collisions())
        .singleElement()
        .matches(it -> it.involves("trees/a") && it.involves(outer));
    main.git("worktree", "remove", "--force", inside.toString());
    time.advance(Duration.ofSeconds(2));
    assertThat(radar.report().sessions()).containsExactly("a", "main");
    assertThat(stored()).containsExactly("CollisionFound", "CollisionResolved");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFolderThatIsGoneIsNoCollisionAndMakesNoPairUnknown(boolean named) {
    main.worktree("a").edit("f.txt", 20, "a").edit("src/g.txt", 2, "a");
    TestWorktree b = main.worktree("b").edit("f.txt", 20, "b");
    TestWorktree c = main.worktree("c");
    Radar radar = radar();
    if (named) {
      radar.watch("b", b.root());
    }
    new TestWorktree(folder).move("b", "away");
    c.edit("src/g.txt", 2, "c");
    RadarReport report = scan(radar);
    assertThat(report.collisions())
        .singleElement()
        .matches(it -> it.involves("a") && it.involves("c"));
    assertThat(report.landingOrder()).doesNotContain("b");
    assertThat(report.unknown())
        .map(RadarReport.Unknown::sessions)
        .isEqualTo(named ? List.of(List.of("b")) : List.of());
    new TestWorktree(folder).move("away", "b");
    time.advance(Duration.ofSeconds(6));
    assertThat(radar.report().unknown()).isEmpty();
    assertThat(radar.report().collisions()).hasSize(2);
  }

  @Test
  void aWorktreeThatCannotBeReadIsUnknownAndKeepsItsCollisions() {
    main.worktree("a").edit("f.txt", 20, "a");
    main.worktree("b").edit("f.txt", 20, "b");
    Radar radar = radar();
    new TestWorktree(folder).move("b", "away");
    new TestWorktree(folder).write("b/f.txt", "No worktree.");
    RadarReport report = scan(radar);
    assertThat(describe(report))
        .containsExactly("a b hot content f.txt [20]", "unknown [a, b]", "unknown [b, main]");
    assertThat(report.collisions()).noneMatch(report::isConfirmed);
  }

  @Test
  void aWorktreeThatIsLeftOutIsNotComparedUntilItIsWantedAgain() {
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b").edit("f.txt", 20, "b");
    Set<Path> leftOut = new HashSet<>();
    Radar radar = start(builder(main).allWorktrees().except(found -> leftOut));
    assertThat(scan(radar).collisions()).hasSize(1);
    leftOut.add(b.root());
    time.advance(Duration.ofSeconds(2));
    assertThat(radar.report().sessions()).containsExactly("a", "main");
    assertThat(describe(radar.report())).isEmpty();
    leftOut.clear();
    assertThat(scan(radar).collisions()).hasSize(1);
  }

  @Test
  void sessionsAreComparedOnlyWithinTheirProjectAndAcrossWorktrees() {
    TestWorktree a = main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree other = main.cloneTo("other").edit("f.txt", 20, "other");
    Radar radar = start(builder(main));
    radar.watch("a", a.root());
    radar.watch("a too", a.root().resolve("src"));
    radar.watch("other", other.root());
    RadarReport report = scan(radar);
    assertThat(describe(report)).containsExactly("unknown [a, other]", "unknown [a too, other]");
    assertThat(report.unknown().get(0).reason()).contains("belongs to another repository");
    assertThat(describe(scanOnce(builder(other))))
        .as("a second project in the same journal")
        .isEmpty();
  }

  @Test
  void ignoredFoldersAreSeenOnceGitWouldSeeThem() {
    main.write(".gitignore", "build/\nout/\n*.log\n").commit();
    TestWorktree a =
        main.worktree("a").write("build/x", "a").write("out/y", "a").write("logs/a.log", "");
    main.worktree("b")
        .write(".gitignore", "")
        .write("build/x", "b")
        .write("out/y", "b")
        .write("logs/n", "b");
    Radar radar = radar();
    a.write("logs/n", "a");
    assertThat(describe(scan(radar))).containsExactly("a b hot add-add logs/n");
    a.git("add", "-f", "out/y");
    a.commit();
    assertThat(describe(scan(radar))).contains("a b hot add-add out/y");
    a.write("out/y", "b");
    assertThat(describe(scan(radar))).contains("a b soft identical out/y");
    a.write(".gitignore", "");
    scan(radar);
    a.write("build/x", "b");
    assertThat(describe(scan(radar))).contains("a b soft identical build/x");
  }

  @Test
  void itOutlivesItsScratchFolderAndRemovesWhatADeadRadarLeft() {
    TestWorktree scratch =
        new TestWorktree(folder.resolve("scratch"))
            .write("muster-radar-99999999999-1/file", "")
            .write("notes", "");
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b");
    Radar radar = radar();
    assertThat(scratch.root().resolve("muster-radar-99999999999-1")).doesNotExist();
    assertThat(scratch.root().resolve("notes")).exists();
    scratch.delete("");
    b.edit("f.txt", 20, "b");
    assertThat(describe(scan(radar))).containsExactly("a b hot content f.txt [20]");
  }

  @Test
  void aNewScratchFolderLosesNoChangeInAnotherWorktree() {
    TestWorktree a = main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree b = main.worktree("b");
    List<Path> told = new ArrayList<>();
    try (GitDiffer differ =
        new GitDiffer(
            main.root(),
            Optional.empty(),
            FileEvents.none(),
            Optional.of(folder.resolve("scratch")))) {
      differ.listen(told::add);
      differ.diff(a.root());
      differ.diff(b.root());
      new TestWorktree(folder).delete("scratch");
      differ.diff(a.root());
    }
    assertThat(told).containsExactly(b.root());
  }

  @ParameterizedTest
  @CsvSource({"--merge,false", "--merge,true", "--apply,false", "--apply,true"})
  void workThatARebaseHasSetAsideIsUnknownToWhoeverChangedItsFiles(
      String backend, boolean stashed) {
    TestWorktree a = main.worktree("a").edit("f.txt", 5, "a").commit().edit("src/g.txt", 20, "a");
    if (!stashed) {
      a.commit();
    }
    main.edit("f.txt", 5, "base").commit();
    main.worktree("b").edit("src/g.txt", 20, "b");
    main.worktree("c").edit("f.txt", 30, "c");
    assertThat(a.attempt("rebase", backend, "--autostash", "main").output()).contains("CONFLICT");
    Radar radar = radar();
    assertThat(describe(radar.report()))
        .containsExactly("a c soft content f.txt [4-5, 30]", "unknown [a, b]");
    assertThat(radar.report().unknown().get(0).reason()).contains("src/g.txt", "rebase");
    a.git("rebase", "--skip");
    assertThat(describe(scan(radar))).containsExactly("a b hot content src/g.txt [20]");
  }

  @Test
  void aFolderThatGitCannotOpenIsUnknownToWhoeverChangedAFileInIt() throws IOException {
    Path locked = main.worktree("a").edit("src/g.txt", 20, "a").root().resolve("src");
    main.worktree("b").edit("src/g.txt", 20, "b");
    main.worktree("c").edit("f.txt", 20, "c");
    Set<PosixFilePermission> before = Files.getPosixFilePermissions(locked);
    Files.setPosixFilePermissions(locked, Set.of());
    try {
      assumeFalse(Files.isReadable(locked), "root opens any folder");
      assertThat(found()).containsExactly("unknown [a, b]");
    } finally {
      Files.setPosixFilePermissions(locked, before);
    }
  }

  @Test
  void tooMuchUncommittedDataIsUnknown() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(main.root().resolve("dump").toFile(), "rw")) {
      file.setLength(600L << 20);
    }
    assertThat(scanOnce(builder(main)).unknown())
        .singleElement()
        .asString()
        .contains("600 MB, and the limit is 512 MB");
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Boolean.getBoolean("muster.sweep") ? 3 : 1);
  }

  /** The shortcuts must never give another tree than git would. */
  @ParameterizedTest
  @MethodSource("seeds")
  void followingChangesGivesWhatAFreshScanGives(long seed) throws IOException {
    Random random = new Random(seed);
    TestWorktree a = main.worktree("a");
    List<String> paths =
        List.of("f.txt", "src/g.txt", "src", "src/deep/h.txt", "f.txt/in", "x.log", "link");
    List<String> done = new ArrayList<>();
    try (WorkspaceDiffer following = WorkspaceDiffer.git(main.root(), "main")) {
      for (int step = 0; step < 36; step++) {
        done.add(disturb(a, paths.get(random.nextInt(paths.size())), random));
        Changes followed = following.diff(a.root());
        if (step % 3 == 2) {
          try (WorkspaceDiffer fresh = WorkspaceDiffer.git(main.root(), "main")) {
            assertThat(followed).as(done.toString()).isEqualTo(fresh.diff(a.root()));
          }
        }
      }
    }
  }

  @Test
  void filesThatComeAndGoGiveTheTreeThatGitWouldAdd() {
    main.write(".gitignore", "*.log\n").write("src/g.txt", "g\n").write("kept.log", "k\n");
    main.git("add", "-f", "kept.log");
    main.commit();
    TestWorktree a = main.worktree("a");
    List<String> paths =
        List.of(
            "src.txt",
            "src0",
            "src-",
            "src/a b",
            "src/G.txt",
            "src/[x]*",
            ":x",
            "\"q",
            "-n",
            "x.log",
            "kept.log",
            "src/g.txt",
            "src/.gitignore",
            "new/deep/n");
    try (WorkspaceDiffer following = WorkspaceDiffer.git(main.root(), "main")) {
      for (int round = 0; round < 2; round++) {
        for (String path : paths) {
          if (Files.exists(a.root().resolve(path))) {
            a.delete(path);
          } else {
            a.write(path, path + "\n");
          }
          following.diff(a.root());
        }
        List<String> followed =
            following.diff(a.root()).files().stream().map(FileChange::path).toList();
        a.git("add", "-A");
        assertThat(followed)
            .containsExactlyInAnyOrder(
                a.git("diff", "--cached", "--name-only", "--no-renames", "-z").split("\0"));
        a.git("reset", "-q");
      }
    }
  }

  private static String disturb(TestWorktree repo, String path, Random random) throws IOException {
    Path file = repo.root().resolve(path);
    int kind = random.nextInt(12);
    switch (kind) {
      case 0 -> repo.commit();
      case 1 -> repo.git("reset", "-q", "--hard", random.nextBoolean() ? "main" : "HEAD");
      case 2 -> repo.write(".gitignore", random.nextBoolean() ? "*.log\ndeep/\n" : "");
      case 3 -> clear(repo, path);
      case 4 -> {
        clear(repo, path);
        Files.createSymbolicLink(file, Path.of("src"));
      }
      case 5 -> file.toFile().setExecutable(Files.isDirectory(file) || random.nextBoolean());
      default -> {
        if (kind == 6 || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
          clear(repo, path);
        }
        repo.write(path, TestWorktree.lines("f", 38 + random.nextInt(4)));
      }
    }
    return kind + " " + path;
  }

  /** Leaves nothing at the path, and real folders above it. */
  private static void clear(TestWorktree repo, String path) throws IOException {
    Path at = repo.root();
    for (Path name : Path.of(path)) {
      if (!Files.isDirectory(at, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(at);
        Files.createDirectory(at);
      }
      at = at.resolve(name);
    }
    if (Files.exists(at, LinkOption.NOFOLLOW_LINKS)) {
      repo.delete(path);
    }
  }

  private static Map<Path, String> contents(Path root) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        contents.put(
            file,
            Files.isDirectory(file) ? "" : HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return contents;
  }
}
