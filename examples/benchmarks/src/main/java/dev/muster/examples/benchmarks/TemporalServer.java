package dev.muster.examples.benchmarks;

/** A throwaway Temporal server on loopback, run by the script {@code benchmarks/temporal}. */
final class TemporalServer implements AutoCloseable {
  private final ServerScript script = new ServerScript("temporal");
  private final String address = script.expect("at ").substring("at ".length());

  /** As {@code HOST:PORT}. */
  String address() {
    return address;
  }

  ProcessHandle process() {
    return script.process();
  }

  /** Removes the server and its data. So does the death of this process. */
  @Override
  public void close() {
    script.close();
  }
}
