package dev.muster.examples.benchmarks;

/** A throwaway PostgreSQL server on loopback, run by the script {@code benchmarks/postgres}. */
final class PostgresServer implements AutoCloseable {
  private final ServerScript script;
  private final String url;

  /** Starts a server with these settings, such as {@code fsync=off}. */
  PostgresServer(String... settings) {
    script = new ServerScript("postgres", settings);
    url = script.expect("jdbc:");
  }

  /** The JDBC URL, with the user and the password in its query. */
  String url() {
    return url;
  }

  /** Shuts the server down cleanly. */
  void stop() {
    script.order("stop");
  }

  /** Ends the server with no shutdown. */
  void crash() {
    script.order("crash");
  }

  /** Starts the server again, with the same URL and data. */
  void start() {
    script.order("start");
  }

  /** Removes the server and its data. So does the death of this process. */
  @Override
  public void close() {
    script.close();
  }
}
