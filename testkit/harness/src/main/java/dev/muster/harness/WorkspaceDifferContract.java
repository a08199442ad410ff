package dev.muster.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every {@link WorkspaceDiffer} must do, checked on real folders. Extend it in a JUnit 5 test.
 */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
@Timeout(60)
public abstract class WorkspaceDifferContract {
  private static final String FILE = "src/a file.txt";

  protected WorkspaceDifferContract() {}

  /**
   * A differ for a new project whose base holds the files that are in a folder now.
   *
   * @param worktrees folders that do not exist yet, to be made worktrees at that base
   */
  protected abstract WorkspaceDiffer differ(Path project, List<Path> worktrees) throws Exception;

  @Test
  final void aWorktreeThatIsAsTheBaseHasNoChanges(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      assertEquals(List.of(), fixture.differ.diff(fixture.a).files());
      edit(fixture.a, 5, "other");
      assertEquals(1, fixture.differ.diff(fixture.a).files().size());
      edit(fixture.a, 5, "line 5");
      assertEquals(List.of(), fixture.differ.diff(fixture.a).files());
    }
  }

  @Test
  final void hunksAreInTheBasesLinesAndHaveNoContext(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      edit(fixture.a, 20, "other");
      edit(fixture.a, 2, "line 2\nnew\nnewer");
      FileChange change = fixture.differ.diff(fixture.a).files().get(0);
      assertEquals(FILE, change.path());
      assertEquals(
          List.of(List.of(3, 0, 2), List.of(20, 1, 1)),
          change.hunks().stream()
              .map(hunk -> List.of(hunk.start(), hunk.removed(), hunk.added()))
              .toList());
    }
  }

  @Test
  final void newAndDeletedFilesAreSeenAtOnce(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      fixture.differ.diff(fixture.a);
      Files.delete(fixture.a.resolve(FILE));
      Files.writeString(
          Files.createDirectories(fixture.a.resolve("new/deep")).resolve("n"), "new\n");
      List<FileChange> files = fixture.differ.diff(fixture.a).files();
      assertEquals(List.of("new/deep/n", FILE), files.stream().map(FileChange::path).toList());
      assertTrue(files.get(0).isAdded() && files.get(1).isDeleted(), files::toString);
    }
  }

  @Test
  final void resultsAreEqualJustWhileNothingChanges(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      edit(fixture.a, 5, "one");
      Changes first = fixture.differ.diff(fixture.a);
      assertEquals(first, fixture.differ.diff(fixture.a));
      fixture.differ.forget(fixture.a);
      assertEquals(first, fixture.differ.diff(fixture.a));
      edit(fixture.a, 5, "two");
      assertNotEquals(first, fixture.differ.diff(fixture.a));
    }
  }

  @Test
  final void pairsAreJudgedInOrderAndEitherWayRound(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      edit(fixture.a, 10, "a");
      edit(fixture.b, 11, "b");
      edit(fixture.c, 10, "a");
      edit(fixture.c, 25, "c");
      List<PairVerdict> verdicts =
          fixture.differ.compare(
              List.of(
                  fixture.pair(fixture.a, fixture.b),
                  fixture.pair(fixture.a, fixture.c),
                  fixture.pair(fixture.b, fixture.a)));
      assertEquals(
          List.of(CollisionSeverity.HOT, CollisionSeverity.SOFT, CollisionSeverity.HOT),
          verdicts.stream()
              .flatMap(verdict -> verdict.files().stream())
              .map(Overlap::severity)
              .toList());
      assertEquals(List.of(new LineRange(10, 11)), verdicts.get(0).files().get(0).ranges());
      assertEquals(verdicts.get(0), verdicts.get(2));
    }
  }

  @Test
  final void aFolderThatIsGoneIsAnErrorForItAlone(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      edit(fixture.a, 5, "a");
      Changes before = fixture.differ.diff(fixture.a);
      Files.move(fixture.a, folder.resolve("away"));
      assertThrows(MusterException.class, () -> fixture.differ.diff(fixture.a));
      assertEquals(List.of(), fixture.differ.diff(fixture.b).files());
      Files.move(folder.resolve("away"), fixture.a);
      assertEquals(before, fixture.differ.diff(fixture.a));
    }
  }

  @Test
  final void aChangeReachesTheListenerOrThePoll(@TempDir Path folder) throws Exception {
    try (Fixture fixture = new Fixture(folder)) {
      fixture.differ.diff(fixture.a);
      fixture.notified.clear();
      edit(fixture.a, 5, "a");
      assertTrue(
          fixture.differ.poll(Set.of(fixture.a)).contains(fixture.a)
              || fixture.a.equals(fixture.notified.poll(10, TimeUnit.SECONDS)),
          "nothing told of the change");
    }
  }

  @Test
  final void itChangesNoFile(@TempDir Path folder) throws Exception {
    Fixture fixture = new Fixture(folder);
    edit(fixture.a, 10, "a");
    edit(fixture.b, 10, "b");
    Map<Path, String> before = contents(folder);
    try (fixture) {
      fixture.differ.compare(List.of(fixture.pair(fixture.a, fixture.b)));
      fixture.differ.close();
    }
    assertEquals(before, contents(folder));
  }

  private static void edit(Path worktree, int line, String text) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(worktree.resolve(FILE)));
    lines.set(line - 1, text);
    Files.writeString(worktree.resolve(FILE), String.join("\n", lines) + "\n");
  }

  private static Map<Path, String> contents(Path folder) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(file, Files.readString(file, ISO_8859_1));
      }
    }
    return contents;
  }

  /** Three worktrees of a project with one file of thirty lines. */
  private final class Fixture implements AutoCloseable {
    final BlockingQueue<Path> notified = new LinkedBlockingQueue<>();
    final Path a;
    final Path b;
    final Path c;
    final WorkspaceDiffer differ;

    Fixture(Path folder) throws Exception {
      Path project = folder.resolve("project");
      Files.createDirectories(project.resolve("src"));
      Files.writeString(
          project.resolve(FILE),
          IntStream.rangeClosed(1, 30).mapToObj(n -> "line " + n + "\n").collect(joining()));
      a = folder.resolve("a");
      b = folder.resolve("b");
      c = folder.resolve("c");
      differ = differ(project, List.of(a, b, c));
      differ.listen(notified::add);
    }

    WorkspaceDiffer.Pair pair(Path first, Path second) {
      return new WorkspaceDiffer.Pair(first, differ.diff(first), second, differ.diff(second));
    }

    @Override
    public void close() {
      differ.close();
    }
  }
}
