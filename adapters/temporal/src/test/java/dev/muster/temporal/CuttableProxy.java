package dev.muster.temporal;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** A way to the test's server on loopback, which can be cut. */
final class CuttableProxy implements AutoCloseable {
  private interface Work {
    void run() throws IOException;
  }

  private final ServerSocket front = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Closeable> sockets = new ArrayList<>();
  private boolean cut;

  CuttableProxy(TemporalServer server) throws IOException {
    int port = Integer.parseInt(server.address().replaceFirst(".*:", ""));
    background(
        () -> {
          while (true) {
            join(front.accept(), port);
          }
        });
  }

  String address() {
    return "127.0.0.1:" + front.getLocalPort();
  }

  synchronized void cut() throws IOException {
    cut = true;
    for (Closeable socket : sockets) {
      socket.close();
    }
  }

  synchronized void reconnect() {
    cut = false;
  }

  private synchronized void join(Socket near, int port) throws IOException {
    if (cut) {
      near.close();
      return;
    }
    Socket far = new Socket(front.getInetAddress(), port);
    near.setTcpNoDelay(true);
    far.setTcpNoDelay(true);
    sockets.addAll(List.of(near, far));
    background(() -> near.getInputStream().transferTo(far.getOutputStream()));
    background(() -> far.getInputStream().transferTo(near.getOutputStream()));
  }

  private static void background(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException cutOrClosed) {
                // That is how it ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    front.close();
    cut();
  }
}
