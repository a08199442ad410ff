package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A throwaway server on loopback, run by a script in {@code examples/benchmarks}. */
final class ScratchServer implements AutoCloseable {
  private final Process script;
  private final String address;

  private ScratchServer(String... command) throws IOException {
    script = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String first = script.inputReader(UTF_8).readLine();
    assertThat(first).as("the first line of %s", command[0]).isNotNull();
    address = first.replaceFirst("^at ", "");
  }

  static ScratchServer postgres() throws IOException {
    return new ScratchServer("../benchmarks/postgres", "fsync=off");
  }

  static ScratchServer temporal() throws IOException {
    return new ScratchServer("../benchmarks/temporal");
  }

  /** PostgreSQL's JDBC URL with the password in its query, or Temporal's {@code HOST:PORT}. */
  String address() {
    return address;
  }

  /** Has the script do one of its words, such as {@code stop} or {@code start}. */
  void order(String word) {
    try {
      script.outputWriter(UTF_8).append(word).append('\n').flush();
      assertThat(script.inputReader(UTF_8).readLine()).isEqualTo("ok");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Removes the server and its data. */
  @Override
  public void close() throws IOException {
    script.getOutputStream().close();
    script.onExit().join();
  }
}
