package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;

/** One benchmark. It builds its own input, and takes under five minutes. */
interface Benchmark {
  /**
   * Measures, prints a {@link TextTable}, and returns the figures for the last line.
   *
   * @param scratch an empty folder, which is removed afterwards
   * @throws WrongAnswer if we or the peer did not do the work that was to be measured
   */
  ObjectNode run(Path scratch, PrintWriter out) throws Exception;

  /** This benchmark on what follows its name on the command line. */
  default Benchmark with(List<String> arguments) {
    if (arguments.size() > 1) {
      throw new IllegalArgumentException("this benchmark takes one path at most");
    }
    return arguments.isEmpty() ? alone() : on(Path.of(arguments.get(0)));
  }

  /** This benchmark when the command line names no input. */
  default Benchmark alone() {
    return this;
  }

  /** This benchmark on the file or folder that the command line names. */
  default Benchmark on(Path input) {
    throw new IllegalArgumentException("this benchmark builds its own input, and takes no path");
  }
}
