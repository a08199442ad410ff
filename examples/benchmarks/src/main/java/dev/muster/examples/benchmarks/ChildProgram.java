package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Runs a peer's program to its end. */
final class ChildProgram {
  private ChildProgram() {}

  /** What a program prints, which must succeed. */
  static String output(ProcessBuilder builder) throws IOException, InterruptedException {
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new WrongAnswer(builder.command() + " failed: " + output);
    }
    return output;
  }

  /** Writes out what is waiting for the disk, so that no side pays for the other's writes. */
  static void sync() throws IOException, InterruptedException {
    output(new ProcessBuilder("sync"));
  }
}
