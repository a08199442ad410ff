package dev.muster.examples.command;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.Checkpoints;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;

/** Muster's checkpoints for one command: with progress, warnings, and a stop that cancels. */
final class CommandCheckpoints implements AutoCloseable {
  private static final long REPORT_NANOS = 1_000_000_000;

  private final Terminal terminal;
  private final Muster muster;
  private long reported = System.nanoTime();

  CommandCheckpoints(Terminal terminal, CommonOptions common) {
    this.terminal = terminal;
    this.muster = common.builder().build();
    muster.checkpoints().subscribe(Runnable::run, this::show);
  }

  Muster muster() {
    return muster;
  }

  <T> T call(Function<Checkpoints, CompletableFuture<T>> work) {
    CompletableFuture<T> answer = work.apply(muster.checkpoints());
    terminal.stop().thenRun(() -> answer.cancel(false));
    return await(answer);
  }

  /**
   * What rewinds, redos and applies saved in a folder, oldest first. An apply writes the whole
   * checkout from any of its folders, so those of the checkout's root are among them.
   */
  List<Checkpoint> saved(Path folder) {
    Optional<Path> root =
        Stream.iterate(folder, Objects::nonNull, Path::getParent)
            .filter(above -> Files.exists(above.resolve(".git")))
            .findFirst();
    return Stream.concat(Stream.of(folder), root.stream())
        .distinct()
        .flatMap(each -> call(all -> all.listSaved(each)).stream())
        .sorted(Comparator.comparing(Checkpoint::at))
        .toList();
  }

  static <T> T await(CompletableFuture<T> answer) {
    try {
      return answer.join();
    } catch (CancellationException e) {
      throw new MusterException("stopped, with nothing changed", e);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void show(CheckpointEvent event) {
    if (event instanceof CheckpointEvent.Progress e
        && System.nanoTime() - reported > REPORT_NANOS) {
      reported = System.nanoTime();
      terminal
          .err()
          .println(
              label(e.stage())
                  + " files: "
                  + e.done()
                  + (e.total().isPresent() ? " of " + e.total().getAsLong() : ""));
    } else if (event instanceof CheckpointEvent.Recovered e) {
      warn(
          "a rewind that was cut short in "
              + e.folder()
              + " has been "
              + (e.applied() ? "finished" : "undone"));
    } else if (event instanceof CheckpointEvent.KeptAside e) {
      warn("a file was saved twice as it was being rewound; its earlier content is in " + e.file());
    } else if (event instanceof CheckpointEvent.Damaged e) {
      warn(e.description());
    }
  }

  private void warn(String warning) {
    terminal.err().println("warning: " + TerminalText.line(warning, 2000));
  }

  /** A constant as JSON and the terminal show it. */
  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static String describe(Uncovered left) {
    return TerminalText.escape(left.path()) + " (" + label(left.why()).replace('_', ' ') + ")";
  }

  @Override
  public void close() {
    muster.close();
  }
}
