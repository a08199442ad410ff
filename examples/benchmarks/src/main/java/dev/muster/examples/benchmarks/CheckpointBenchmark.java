package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checkpoints and rewinds of a large tree, beside git and Jujutsu on the same tree. */
record CheckpointBenchmark(int files, int firstRounds, int rounds) implements Benchmark {
  private interface Work<T> {
    T run() throws IOException, InterruptedException;
  }

  /** Takes a snapshot, and gives its id. It may use the paths that have changed. */
  private interface Take {
    String after(List<String> changed) throws IOException, InterruptedException;
  }

  private interface Diff {
    List<String> between(String from, String to) throws IOException, InterruptedException;
  }

  /** One of those that take a snapshot after each change. */
  private record Side(String name, Samples times, Take take, Diff diff) {}

  /** The milliseconds of one piece of work, for each who does it. */
  private record Times(String work, Samples ours, Samples git, Samples jujutsu) {
    Times(String work) {
      this(work, new Samples(), new Samples(), new Samples());
    }

    double vsGit() {
      return git.median() / ours.median();
    }

    double vsBest() {
      return Math.min(git.median(), jujutsu.median()) / ours.median();
    }
  }

  private record Peers(ShadowGit git, Jujutsu jujutsu) {}

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws IOException, InterruptedException {
    SourceTree tree = new SourceTree(scratch.resolve("tree"), files);
    SourceTree small = new SourceTree(scratch.resolve("small"), files / 10);
    Times first = new Times("first");
    Times warm = new Times("watched, or told the paths");
    Times warmSmall = new Times("watched, a tenth of the files");
    Times scan = new Times("scanning");
    Times restore = new Times("restore");
    Times restorePaths =
        new Times("restore, git by paths", restore.ours(), new Samples(), new Samples());
    Peers peers = first(scratch, tree, first);
    ShadowGit git = peers.git();
    Jujutsu jj = peers.jujutsu();
    double ourDisk = megabytes(scratch.resolve("store0"));
    double gitDisk = megabytes(scratch.resolve("git0"));
    double heap = heap(scratch.resolve("heap"), tree);
    try (Checkpoints large = open(scratch.resolve("warm"), FileEvents.system());
        Checkpoints tenth = open(scratch.resolve("tenth"), FileEvents.system())) {
      change(
          tree, ours(large, tree, warm), new Side("git", warm.git(), git::capture, git::changed));
      change(small, ours(tenth, small, warmSmall));
      restore(tree, large, git, restore, restorePaths.git());
    }
    try (Checkpoints scanning = open(scratch.resolve("scan"), FileEvents.none())) {
      change(
          tree,
          ours(scanning, tree, scan),
          new Side("git", scan.git(), unused -> git.capture(), git::changed),
          new Side("Jujutsu", scan.jujutsu(), unused -> jj.capture(), jj::changed));
    }

    TextTable times = new TextTable("MS", "OURS", "GIT", "JUJUTSU");
    for (Times row : List.of(warm, warmSmall, scan, first, restore, restorePaths)) {
      times.row(row.work(), row.ours(), row.git(), row.jujutsu());
    }
    times.print(out);
    new TextTable("MIB ON DISK", "OURS", "GIT").row(files + " files", ourDisk, gitDisk).print(out);
    return new Figures()
        .add("warmVsTold", warm.vsGit(), "at least 10")
        .add("warm", scan.git().median() / warm.ours().median(), "at least 30")
        .add("scanVsBest", scan.vsBest(), "at least 2")
        .add("first", first.vsBest(), "at least 4")
        .add("restore", restore.vsGit(), "at least 2")
        .add("restoreVsPaths", restorePaths.vsGit(), "")
        .add("disk", ourDisk / gitDisk, "at most 0.6")
        .add("growth", warm.ours().median() / warmSmall.ours().median(), "at most 1.5")
        .add("heapMb", heap, "at most 32")
        .print(out);
  }

  private static Checkpoints open(Path store, FileEvents events) {
    return Checkpoints.builder().store(store).fileEvents(events).build();
  }

  private static Side ours(Checkpoints ours, SourceTree tree, Times times) {
    return new Side(
        "Muster",
        times.ours(),
        unused -> ours.take(tree.root).join().id(),
        (from, to) -> changed(ours, from, to));
  }

  /** Gives the peers' last repositories, which are up to date. */
  private Peers first(Path scratch, SourceTree tree, Times times)
      throws IOException, InterruptedException {
    Peers peers = null;
    for (int round = 0; round < firstRounds; round++) {
      peers =
          new Peers(
              ShadowGit.create(scratch.resolve("git" + round), tree.root),
              Jujutsu.create(tree.root));
      ChildProgram.sync();
      timed(times.git(), peers.git()::capture);
      ChildProgram.sync();
      timed(times.jujutsu(), peers.jujutsu()::capture);
      ChildProgram.sync();
      try (Checkpoints ours = open(scratch.resolve("store" + round), FileEvents.system())) {
        String id = timed(times.ours(), () -> ours.take(tree.root).join().id());
        if (round == 0) {
          checkCopy(ours, id, tree, scratch.resolve("copy"));
        }
      }
    }
    return requireNonNull(peers);
  }

  private static void checkCopy(Checkpoints ours, String id, SourceTree tree, Path copy)
      throws IOException {
    ours.export(id, copy).join();
    for (int n = 0; n < tree.files; n++) {
      String name = SourceTree.name(n);
      WrongAnswer.unlessEqual(
          "where " + name + " differs",
          -1L,
          Files.mismatch(tree.root.resolve(name), copy.resolve(name)));
    }
  }

  /** The first half of the rounds warm up. */
  private void change(SourceTree tree, Side... sides) throws IOException, InterruptedException {
    Map<Side, String> last = new HashMap<>();
    for (Side side : sides) {
      last.put(side, side.take().after(List.of()));
    }
    ChildProgram.sync();
    for (int round = -rounds; round < rounds; round++) {
      List<String> changed = List.copyOf(tree.changeFive().keySet());
      for (Side side : sides) {
        String next =
            timed(round < 0 ? new Samples() : side.times(), () -> side.take().after(changed));
        WrongAnswer.unlessEqual(
            side.name() + "'s changes",
            changed,
            side.diff().between(requireNonNull(last.put(side, next)), next));
      }
    }
  }

  private static List<String> changed(Checkpoints ours, String from, String to) {
    return ours.diff(from, to).join().stream().map(diff -> diff.path()).sorted().toList();
  }

  private void restore(
      SourceTree tree, Checkpoints ours, ShadowGit git, Times times, Samples byPaths)
      throws IOException, InterruptedException {
    String id = ours.take(tree.root).join().id();
    String snapshot = git.capture();
    for (int round = -rounds; round < rounds; round++) {
      Times kept = round < 0 ? new Times("") : times;
      Map<String, String> before = tree.changeFive();
      timed(kept.ours(), () -> ours.plan(id).thenCompose(ours::apply).join());
      checkRestored(tree, before);
      git.capture();
      before = tree.changeFive();
      timed(kept.git(), () -> git.restore(snapshot));
      checkRestored(tree, before);
      before = tree.changeFive();
      timed(round < 0 ? new Samples() : byPaths, () -> git.restorePaths(snapshot));
      checkRestored(tree, before);
      WrongAnswer.unlessEqual(
          "our changes", List.of(), changed(ours, id, ours.take(tree.root).join().id()));
    }
  }

  private static void checkRestored(SourceTree tree, Map<String, String> before)
      throws IOException {
    for (Map.Entry<String, String> file : before.entrySet()) {
      WrongAnswer.unlessEqual(
          file.getKey(), file.getValue(), Files.readString(tree.root.resolve(file.getKey())));
    }
  }

  private static double heap(Path store, SourceTree tree) {
    long before = SessionCost.liveHeap();
    try (Checkpoints ours = open(store, FileEvents.system())) {
      ours.take(tree.root).join();
      return (SessionCost.liveHeap() - before) / 1048576.0;
    }
  }

  private static <T> T timed(Samples times, Work<T> work) throws IOException, InterruptedException {
    long start = System.nanoTime();
    T value = work.run();
    times.add(1000 * Samples.secondsSince(start));
    return value;
  }

  private static double megabytes(Path folder) throws IOException, InterruptedException {
    String line = ChildProgram.output(new ProcessBuilder("du", "-sk", folder.toString()));
    return Long.parseLong(line.split("\\s", 2)[0]) / 1024.0;
  }
}
