package dev.muster.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.ds.PGSimpleDataSource;

/** A real PgBouncer in transaction mode on loopback, in front of the tests' server. */
final class PgBouncer implements AutoCloseable {
  private final Process process;
  private final int port;

  PgBouncer(Postgres server, Path folder) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    PGSimpleDataSource behind = server.source();
    // Round robin, so that a client meets each of the server's processes.
    Path settings =
        Files.writeString(
            folder.resolve("pgbouncer.ini"),
            """
        [databases]
        postgres = host=127.0.0.1 port=%d user=%s password=%s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        server_round_robin = 1
        log_connections = 0
        log_disconnections = 0
        %s
        """
                .formatted(
                    behind.getPortNumbers()[0],
                    behind.getUser(),
                    behind.getPassword(),
                    port,
                    System.getProperty("user.name").equals("root") ? "user = postgres" : ""));
    String program =
        Files.exists(Path.of("/usr/sbin/pgbouncer")) ? "/usr/sbin/pgbouncer" : "pgbouncer";
    process = new ProcessBuilder(program, settings.toString()).redirectErrorStream(true).start();
    List<String> said = new ArrayList<>();
    assertThat(
            process
                .inputReader(UTF_8)
                .lines()
                .peek(said::add)
                .anyMatch(line -> line.contains("process up")))
        .as("%s", said)
        .isTrue();
  }

  PGSimpleDataSource source() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=muster");
    return source;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
