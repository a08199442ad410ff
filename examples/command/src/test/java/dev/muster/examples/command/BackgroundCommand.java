package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The command on another thread of this process. */
final class BackgroundCommand {
  private final Output out = new Output();
  private final Output err = new Output();
  private final CompletableFuture<Integer> exit;

  /** Completing {@code stop} is what a signal does. */
  BackgroundCommand(CompletableFuture<Void> stop, List<String> words) {
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            false,
            stop);
    exit =
        CompletableFuture.supplyAsync(
            () -> MusterCommand.execute(terminal, words.toArray(String[]::new)),
            task -> new Thread(task).start());
  }

  String firstLine() {
    await(out, "\n");
    return out.toString().lines().findFirst().orElseThrow();
  }

  void awaitProgress(String text) {
    await(err, text);
  }

  boolean hasEnded() {
    return exit.isDone();
  }

  Invocation end() {
    return new Invocation(exit.join(), out.toString(), err.toString());
  }

  private void await(Output output, String text) {
    CompletableFuture.anyOf(output.shows(text), exit).join();
    assertThat(output.toString()).as("%s", err).contains(text);
  }

  private static final class Output extends StringWriter {
    private final Map<String, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();

    CompletableFuture<Void> shows(String text) {
      CompletableFuture<Void> shown =
          awaited.computeIfAbsent(text, key -> new CompletableFuture<>());
      look();
      return shown;
    }

    @Override
    public void write(String text) {
      write(text, 0, text.length());
    }

    @Override
    public void write(String text, int from, int length) {
      super.write(text, from, length);
      look();
    }

    private void look() {
      awaited.forEach(
          (text, shown) -> {
            if (getBuffer().indexOf(text) >= 0) {
              shown.complete(null);
            }
          });
    }
  }
}
