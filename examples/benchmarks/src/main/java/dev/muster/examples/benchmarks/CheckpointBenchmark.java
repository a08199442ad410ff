package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checkpoints and rewinds of a large tree, beside a shadow git repository on the same tree. */
record CheckpointBenchmark(int files, int firstRounds, int rounds) implements Benchmark {
  private interface Work<T> {
    T run() throws IOException, InterruptedException;
  }

  /** Our times and the peer's, in milliseconds. */
  private record Pair(Samples ours, Samples git) {
    Pair() {
      this(new Samples(), new Samples());
    }

    double timesAsFast() {
      return git.median() / ours.median();
    }
  }

  /** A tree of a tenth of the size, which is changed in the same rounds. */
  private record SmallTree(SourceTree tree, Checkpoints ours, Samples times) {
    void change(boolean counts) throws IOException, InterruptedException {
      tree.changeFive();
      timed(counts ? times : new Samples(), () -> ours.take(tree.root).join());
    }
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws IOException, InterruptedException {
    SourceTree tree = new SourceTree(scratch.resolve("tree"), files);
    SourceTree small = new SourceTree(scratch.resolve("small"), files / 10);
    Pair first = new Pair();
    Pair warm = new Pair();
    Pair scan = new Pair();
    Pair restore = new Pair();
    Samples warmSmall = new Samples();
    ShadowGit git = first(scratch, tree, first);
    double ourDisk = megabytes(scratch.resolve("store0"));
    double gitDisk = megabytes(scratch.resolve("git0"));
    double heap = heap(scratch.resolve("heap"), tree);
    try (Checkpoints large = open(scratch.resolve("warm"), FileEvents.system());
        Checkpoints tenth = open(scratch.resolve("tenth"), FileEvents.system())) {
      change(tree, large, git, warm, Optional.of(new SmallTree(small, tenth, warmSmall)));
      restore(tree, large, git, restore);
    }
    try (Checkpoints scanning = open(scratch.resolve("scan"), FileEvents.none())) {
      change(tree, scanning, git, scan, Optional.empty());
    }

    TextTable times = new TextTable("MS", "OURS", "RANGE", "GIT", "RANGE");
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    for (var row :
        List.of(
            Map.entry("warm", warm),
            Map.entry("scan", scan),
            Map.entry("first", first),
            Map.entry("restore", restore))) {
      Pair pair = row.getValue();
      times.row(
          row.getKey(),
          pair.ours().median(),
          pair.ours().range(),
          pair.git().median(),
          pair.git().range());
      figures.put(row.getKey(), TextTable.round(pair.timesAsFast()));
    }
    times.row("warm, a tenth of the files", warmSmall.median(), warmSmall.range()).print(out);
    new TextTable("MIB ON DISK", "OURS", "GIT").row(files + " files", ourDisk, gitDisk).print(out);
    figures
        .put("disk", TextTable.round(ourDisk / gitDisk))
        .put("growth", TextTable.round(warm.ours().median() / warmSmall.median()))
        .put("heapMb", TextTable.round(heap));
    Iterator<String> targets =
        List.of(
                "at least 30",
                "at least 1",
                "at least 3",
                "at least 5",
                "at most 0.6",
                "at most 1.5",
                "at most 32")
            .iterator();
    TextTable table = new TextTable("FIGURE", "VALUE", "TARGET");
    figures
        .properties()
        .forEach(
            figure -> table.row(figure.getKey(), figure.getValue().doubleValue(), targets.next()));
    table.print(out);
    return figures;
  }

  private static Checkpoints open(Path store, FileEvents events) {
    return Checkpoints.builder().store(store).fileEvents(events).build();
  }

  /** Gives the peer's last repository, which is up to date. */
  private ShadowGit first(Path scratch, SourceTree tree, Pair times)
      throws IOException, InterruptedException {
    ShadowGit git = null;
    for (int round = 0; round < firstRounds; round++) {
      // Otherwise each side's fsync would pay for what the other left unwritten.
      ShadowGit.output(new ProcessBuilder("sync"));
      git = ShadowGit.create(scratch.resolve("git" + round), tree.root);
      timed(times.git(), git::capture);
      ShadowGit.output(new ProcessBuilder("sync"));
      try (Checkpoints ours = open(scratch.resolve("store" + round), FileEvents.system())) {
        String id = timed(times.ours(), () -> ours.take(tree.root).join().id());
        if (round == 0) {
          checkCopy(ours, id, tree, scratch.resolve("copy"));
        }
      }
    }
    return requireNonNull(git);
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
  private void change(
      SourceTree tree, Checkpoints ours, ShadowGit git, Pair times, Optional<SmallTree> beside)
      throws IOException, InterruptedException {
    String ourLast = ours.take(tree.root).join().id();
    String gitLast = git.capture();
    ShadowGit.output(new ProcessBuilder("sync"));
    for (int round = -rounds; round < rounds; round++) {
      Pair kept = round < 0 ? new Pair() : times;
      List<String> changed = List.copyOf(tree.changeFive().keySet());
      String ourNext = timed(kept.ours(), () -> ours.take(tree.root).join().id());
      String gitNext = timed(kept.git(), git::capture);
      WrongAnswer.unlessEqual("our changes", changed, changed(ours, ourLast, ourNext));
      WrongAnswer.unlessEqual("git's changes", changed, git.changed(gitLast, gitNext));
      ourLast = ourNext;
      gitLast = gitNext;
      if (beside.isPresent()) {
        beside.get().change(round >= 0);
      }
    }
  }

  private static List<String> changed(Checkpoints ours, String from, String to) {
    return ours.diff(from, to).join().stream().map(diff -> diff.path()).sorted().toList();
  }

  private void restore(SourceTree tree, Checkpoints ours, ShadowGit git, Pair times)
      throws IOException, InterruptedException {
    String id = ours.take(tree.root).join().id();
    String snapshot = git.capture();
    for (int round = -rounds; round < rounds; round++) {
      Pair kept = round < 0 ? new Pair() : times;
      Map<String, String> before = tree.changeFive();
      timed(kept.ours(), () -> ours.plan(id).thenCompose(ours::apply).join());
      checkRestored(tree, before);
      git.capture();
      before = tree.changeFive();
      timed(
          kept.git(),
          () -> {
            git.restore(snapshot);
            return snapshot;
          });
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
    String line = ShadowGit.output(new ProcessBuilder("du", "-sk", folder.toString()));
    return Long.parseLong(line.split("\\s", 2)[0]) / 1024.0;
  }
}
