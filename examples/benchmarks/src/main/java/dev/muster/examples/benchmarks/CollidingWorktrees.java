package dev.muster.examples.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.radar.domain.RadarReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * A repository whose every worktree has changed line 20 of one shared file, and made one new file
 * of the same name. Each but the main one also has a commit of its own.
 */
final class CollidingWorktrees {
  private static final String SHARED = path(0);
  private static final String NEW = "module0/package0/New.java";
  private static final int LINES = 40;

  private final List<Path> worktrees = new ArrayList<>();
  private int saves;

  /** What the last worktree does to clash with all the others, and to stop clashing. */
  enum Change {
    /** It saves the shared file, with line 20 or else line 35 edited. */
    EDIT,
    /** It creates the new file, or else removes it. */
    NEW_FILE
  }

  private interface WorktreeTask {
    void run(Path worktree) throws IOException, InterruptedException;
  }

  CollidingWorktrees(Path folder, int count, int files) throws IOException, InterruptedException {
    PlainGit main = new PlainGit(Files.createDirectories(folder.resolve(name(0))));
    main.run("init", "-q", "-b", "main");
    StringBuilder stream = new StringBuilder(commit("main", "Begin"));
    for (int file = 0; file < files; file++) {
      stream.append(written(file, text(file, 0, "")));
    }
    for (int i = 1; i < count; i++) {
      int own = i * (files / count);
      stream
          .append(commit(name(i), "Own work"))
          .append("from refs/heads/main\n")
          .append(written(own, text(own, 5, "own work")));
    }
    main.configured().feed(stream.toString(), "fast-import", "--quiet");
    worktrees.add(main.folder());
    for (int i = 1; i < count; i++) {
      Path worktree = folder.resolve(name(i));
      main.run("worktree", "add", "-q", "--no-checkout", worktree.toString(), name(i));
      worktrees.add(worktree);
    }
    inEach(worktree -> new PlainGit(worktree).run("reset", "-q", "--hard"));
    for (Path worktree : worktrees.subList(0, count - 1)) {
      Files.writeString(worktree.resolve(SHARED), text(0, 20, worktree.toString()));
      Files.writeString(worktree.resolve(NEW), worktree + "\n");
    }
    make(Change.EDIT, false);
  }

  Path project() {
    return worktrees.get(0);
  }

  /** Lets git note that the files are as it left them, so that no scan has to read them. */
  void refresh() throws IOException, InterruptedException {
    inEach(worktree -> new PlainGit(worktree).run("status", "--porcelain"));
  }

  void remove() throws IOException, InterruptedException {
    inEach(BenchmarkMain::remove);
  }

  /** On every processor, for what is not measured. */
  private void inEach(WorktreeTask task) throws IOException, InterruptedException {
    ExecutorService threads =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<Future<?>> tasks = new ArrayList<>();
      for (Path worktree : worktrees) {
        tasks.add(
            threads.submit(
                () -> {
                  task.run(worktree);
                  return null;
                }));
      }
      for (Future<?> each : tasks) {
        each.get();
      }
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }

  ToldDiff toldDiff() throws IOException, InterruptedException {
    return new ToldDiff(worktrees, SHARED);
  }

  /** Writes text that git has not seen before. */
  void make(Change change, boolean hot) throws IOException {
    Path last = worktrees.get(worktrees.size() - 1);
    String fresh = "save " + ++saves;
    if (change == Change.EDIT) {
      Files.writeString(last.resolve(SHARED), text(0, hot ? 20 : 35, fresh));
    } else if (hot) {
      Files.writeString(last.resolve(NEW), fresh + "\n");
    } else {
      Files.delete(last.resolve(NEW));
    }
  }

  /** Whether a report has every pair, with the last worktree's as said and all the others hot. */
  boolean isRight(RadarReport report, boolean hot) {
    String last = String.valueOf(worktrees.get(worktrees.size() - 1).getFileName());
    return report.unknown().isEmpty()
        && report.collisions().size() == worktrees.size() * (worktrees.size() - 1) / 2
        && report.collisions().stream()
            .allMatch(
                collision ->
                    (collision.severity() == CollisionSeverity.HOT)
                        == (hot || !collision.involves(last)));
  }

  /** One round of the peer that is told nothing. It only gathers the diffs, and judges nothing. */
  void poll() throws IOException, InterruptedException {
    for (Path worktree : worktrees) {
      PlainGit git = new PlainGit(worktree);
      String diff = git.run("diff", "--unified=0", git.run("merge-base", "HEAD", "main"));
      WrongAnswer.unlessEqual("whether the poll saw the shared file", true, diff.contains(SHARED));
    }
  }

  private static String name(int worktree) {
    return String.format(Locale.ROOT, "w%02d", worktree);
  }

  private static String commit(String branch, String message) {
    return "commit refs/heads/"
        + branch
        + "\ncommitter B <b@localhost> 1700000000 +0000\n"
        + PlainGit.data(message);
  }

  private static String written(int file, String text) {
    return "M 100644 inline " + path(file) + "\n" + PlainGit.data(text);
  }

  private static String path(int file) {
    return "module" + file / 1000 + "/package" + file / 25 % 40 + "/File" + file + ".java";
  }

  private static String text(int file, int editedLine, String edit) {
    return IntStream.rangeClosed(1, LINES)
        .mapToObj(
            line ->
                line == editedLine
                    ? "// " + edit + "\n"
                    : "int field" + line + " = " + file + ";\n")
        .collect(joining());
  }
}
