package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A bare connection to the test's own server, for what an HTTP client would not say or do. */
final class RawConnection implements AutoCloseable {
  private final Socket socket = new Socket();
  private final BufferedReader in;

  private interface Io<T> {
    T run() throws IOException;
  }

  RawConnection(int port) {
    in =
        io(
            () -> {
              socket.setReceiveBufferSize(8192);
              socket.connect(
                  new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port));
              socket.setSoTimeout(60_000);
              return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            });
  }

  /** A request's line and headers. */
  RawConnection send(String... lines) {
    return write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
  }

  RawConnection write(byte[] bytes) {
    return io(
        () -> {
          socket.getOutputStream().write(bytes);
          return this;
        });
  }

  /** Null at the end. */
  String line() {
    return io(in::readLine);
  }

  /** The lines up to an empty one; null if the connection ends first. */
  String head() {
    StringBuilder head = new StringBuilder();
    for (String line = line(); line != null; line = line()) {
      if (line.isEmpty()) {
        return head.toString();
      }
      head.append(line).append('\n');
    }
    return null;
  }

  /** Reads an answer, which must be this problem document, and closes. */
  void refused(int status, String cause) {
    try (RawConnection closing = this) {
      String head = head();
      assertThat(head).startsWith("HTTP/1.1 " + status).contains("application/problem+json");
      StringBuilder body = new StringBuilder();
      while (!body.toString().endsWith("\"}")) {
        int read = io(in::read);
        assertThat(read).as("%s", body).isNotNegative();
        body.append((char) read);
      }
      JsonNode problem = Client.parse(body.toString());
      Client.DESCRIPTION.check(Client.DESCRIPTION.component("Problem"), problem);
      new Client.Answer(status, problem).refused(status, cause);
    }
  }

  @Override
  public void close() {
    io(
        () -> {
          socket.close();
          return null;
        });
  }

  private static <T> T io(Io<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
