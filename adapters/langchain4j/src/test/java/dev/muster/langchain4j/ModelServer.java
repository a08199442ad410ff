package dev.muster.langchain4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A scripted model on loopback. It speaks HTTP by hand, so that it can break it and see hang-ups.
 */
final class ModelServer implements AutoCloseable {
  final List<Request> requests = new CopyOnWriteArrayList<>();
  final CompletableFuture<Void> hanging = new CompletableFuture<>();
  final CompletableFuture<Void> hungUp = new CompletableFuture<>();

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final ServerSocket listener;
  private final Function<Request, Reply> script;

  ModelServer(Function<Request, Reply> script) {
    this.script = script;
    try {
      listener = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    threads.submit(
        () -> {
          while (true) {
            Socket socket = listener.accept();
            sockets.add(socket);
            threads.submit(() -> serve(socket));
          }
        });
  }

  /** Gives these replies in order, and the last from then on. */
  static ModelServer playing(Reply... replies) {
    AtomicInteger next = new AtomicInteger();
    return new ModelServer(
        request -> replies[Math.min(next.getAndIncrement(), replies.length - 1)]);
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort() + "/v1";
  }

  Request latest() {
    return requests.get(requests.size() - 1);
  }

  private Void serve(Socket socket) throws IOException {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n") < 0) {
        head.append((char) in.readNBytes(1)[0]);
      }
      Matcher length = Pattern.compile("(?i)content-length: (\\d+)").matcher(head);
      int size = length.find() ? Integer.parseInt(length.group(1)) : 0;
      Request request = new Request(Protocol.parse(new String(in.readNBytes(size), UTF_8)));
      requests.add(request);
      Reply reply =
          request.callsAndResultsPair()
              ? script.apply(request)
              : Reply.error(400, "unpaired tool call");
      Protocol wire = head.indexOf("/messages") >= 0 ? Protocol.ANTHROPIC : Protocol.OPEN_AI;
      if (reply.end() != Reply.End.SILENT) {
        respond(socket.getOutputStream(), wire, reply, request.body().path("stream").asBoolean());
      }
      if (reply.end() == Reply.End.SILENT || reply.end() == Reply.End.HANGS) {
        hanging.complete(null);
      }
      if (reply.end() != Reply.End.WHOLE && reply.end() != Reply.End.DROPPED) {
        try {
          in.transferTo(OutputStream.nullOutputStream());
        } finally {
          hungUp.complete(null);
        }
      }
      return null;
    }
  }

  private static void respond(OutputStream out, Protocol wire, Reply reply, boolean stream)
      throws IOException {
    List<String> chunks = new ArrayList<>();
    if (reply.status() != 200) {
      chunks.add(Protocol.json(Map.of("error", Map.of("message", reply.text()))));
    } else if (!stream) {
      chunks.add(reply.end() == Reply.End.WHOLE ? wire.whole(reply) : "{\"id\":");
    } else {
      chunks.addAll(wire.text(reply));
      if (reply.end() == Reply.End.WHOLE) {
        chunks.addAll(wire.rest(reply));
      } else if (reply.end() == Reply.End.OVERLOADED) {
        chunks.add(
            Protocol.event(
                "error", Map.of("error", Map.of("type", "overloaded_error", "message", "Busy"))));
      }
    }
    if (reply.end() != Reply.End.DROPPED && reply.end() != Reply.End.HANGS) {
      chunks.add("");
    }
    StringBuilder response = new StringBuilder("HTTP/1.1 " + reply.status() + " Scripted\r\n");
    response.append("Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n");
    for (String chunk : chunks) {
      response.append(Integer.toHexString(chunk.getBytes(UTF_8).length) + "\r\n" + chunk + "\r\n");
    }
    out.write(response.toString().getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
