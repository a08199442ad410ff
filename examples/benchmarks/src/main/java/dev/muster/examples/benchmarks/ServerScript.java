package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** A script in {@code examples/benchmarks} that runs a throwaway server, and obeys single words. */
final class ServerScript implements AutoCloseable {
  private final String name;
  private final Process script;

  ServerScript(String file, String... arguments) {
    name = "examples/benchmarks/" + file;
    try {
      script =
          new ProcessBuilder(Stream.concat(Stream.of(find(name)), Stream.of(arguments)).toList())
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ProcessHandle process() {
    return script.toHandle();
  }

  /** Removes the server and its data. So does the death of this process. */
  @Override
  public void close() {
    try {
      script.getOutputStream().close();
    } catch (IOException e) {
      script.destroy();
    }
    script.onExit().join();
  }

  synchronized void order(String word) {
    try {
      script.outputWriter(UTF_8).append(word).append('\n').flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    expect("ok");
  }

  String expect(String start) {
    StringBuilder said = new StringBuilder();
    return script
        .inputReader(UTF_8)
        .lines()
        .peek(line -> said.append('\n').append(line))
        .filter(line -> line.startsWith(start))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(name + " failed:" + said));
  }

  /** Looks above this class's own file, and then above the working directory. */
  static String find(String name) {
    URI classes =
        URI.create(
            ServerScript.class.getProtectionDomain().getCodeSource().getLocation().toString());
    return Stream.of(Path.of(classes), Path.of("").toAbsolutePath())
        .flatMap(from -> Stream.iterate(from, Objects::nonNull, Path::getParent))
        .map(folder -> folder.resolve(name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(name + " is not above " + classes))
        .toString();
  }
}
