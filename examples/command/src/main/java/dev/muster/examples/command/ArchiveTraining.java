package dev.muster.examples.command;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * What the launcher runs once, to learn which classes belong in its archive: the demo, and then the
 * other commands on the demo's repository. It also unpacks SQLite's native library, which the
 * driver would otherwise do at every start.
 */
final class ArchiveTraining {
  private static final int MOST_SECONDS = 60;

  private ArchiveTraining() {}

  /** Works in the folder that it is given, and leaves the library there as {@code sqlite}. */
  public static void main(String[] arguments) throws IOException {
    CompletableFuture<Void> stop = new CompletableFuture<>();
    Signals.onStop(() -> stop.complete(null));
    CompletableFuture.delayedExecutor(MOST_SECONDS, TimeUnit.SECONDS).execute(() -> System.exit(1));
    new LibraryPreloader().start();
    Path folder = Path.of(arguments[0]);
    unpackSqlite(folder.resolve("sqlite"));
    play(folder.resolve("state"), stop);
    System.exit(0);
  }

  private static void unpackSqlite(Path target) throws IOException {
    String name =
        LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName();
    try (InputStream library = LibraryLoaderUtil.class.getResourceAsStream(name)) {
      if (library != null) {
        Files.copy(library, target);
      }
    }
  }

  /** Throws if a command is refused or fails, since its classes would then be missing. */
  private static void play(Path state, CompletableFuture<Void> stop) {
    JsonNode demo = CommandJson.read(execute(stop, List.of("demo", "--json", "--state=" + state)));
    String run = demo.path("run").asText();
    for (String line :
        List.of(
            "runs",
            "runs --json",
            "report " + run,
            "diff " + run,
            "resume --agent=git " + run,
            "radar",
            "teams",
            "checkpoint",
            "apply " + run,
            "checkpoints",
            // Starts an agent's process, which is no agent and ends at once.
            "run --agent=false --max=1 Goal",
            "clean",
            "run --help")) {
      List<String> words = new ArrayList<>(List.of(line.split(" ", -1)));
      words.addAll(List.of("-C", demo.path("project").asText(), "--state=" + state));
      execute(stop, words);
    }
  }

  private static String execute(CompletableFuture<Void> stop, List<String> words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            false,
            stop);
    if (MusterCommand.execute(terminal, words.toArray(String[]::new)) >= ExitCodes.BAD_INPUT) {
      throw new IllegalStateException(words + " failed: " + err);
    }
    return out.toString();
  }
}
