package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.http.MusterServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One client of a run's event stream, on a socket and a thread of its own. */
final class EventStreamClient {
  /** How a client behaves while the runs last. Afterwards all read at full speed. */
  enum Behaviour {
    PROMPT,
    /** Drops its connection after 1 to 200 events, and is away for up to 200 ms. */
    RECONNECTING,
    /** Takes 50 ms over each event. */
    SLOW,
    /** Reads nothing. */
    STUCK;

    /** The ten clients of each run. */
    static final List<Behaviour> MIX =
        List.of(
            PROMPT,
            PROMPT,
            PROMPT,
            PROMPT,
            PROMPT,
            PROMPT,
            RECONNECTING,
            RECONNECTING,
            SLOW,
            STUCK);
  }

  private static final ObjectMapper JSON = new ObjectMapper();

  final String run;
  final Behaviour behaviour;
  final ReceivedEvents tally;

  /** From each event's stored time to its arrival, in microseconds, for those since the start. */
  final List<Long> delays = new ArrayList<>();

  long connections;

  private final MusterServer server;
  private final Random random;
  private final CompletableFuture<Void> runsEnded;
  private final CompletableFuture<Instant> connected = new CompletableFuture<>();
  private final Thread thread = new Thread(this::listen, "listener");
  private volatile Socket socket = new Socket();
  private volatile boolean stopped;
  private String lastId = "";

  EventStreamClient(
      MusterServer server,
      String run,
      Behaviour behaviour,
      int seed,
      CompletableFuture<Void> runsEnded) {
    this.server = server;
    this.run = run;
    this.behaviour = behaviour;
    this.tally = new ReceivedEvents(run);
    this.random = new Random(seed);
    this.runsEnded = runsEnded;
  }

  /** Completes once the server has answered. */
  CompletableFuture<Instant> start() {
    thread.setDaemon(true);
    thread.start();
    return connected;
  }

  /** Whatever has not come by then is lost. */
  void finishBy(long nanoTime) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, nanoTime - System.nanoTime());
    stop();
    thread.join();
  }

  void stop() {
    stopped = true;
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void listen() {
    while (!tally.sawTheEnd()) {
      try (Socket next = new Socket()) {
        socket = next;
        if (stopped) {
          return;
        }
        read(connect(next));
      } catch (IOException dropped) {
        // As the server does to one that is stuck for too long. It comes back like any other.
      }
      stall(random.nextInt(200));
    }
  }

  private BufferedReader connect(Socket next) throws IOException {
    if (behaviour == Behaviour.SLOW || behaviour == Behaviour.STUCK) {
      // Else the system would read megabytes on its behalf.
      next.setReceiveBufferSize(16 * 1024);
    }
    next.connect(
        new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), server.port()));
    String request =
        String.join(
            "\r\n",
            "GET /api/v1/projects/p/runs/" + run + "/events HTTP/1.1",
            "Host: localhost",
            "Authorization: Bearer " + server.token(),
            "Last-Event-ID: " + lastId,
            "\r\n");
    next.getOutputStream().write(request.getBytes(UTF_8));
    BufferedReader in = new BufferedReader(new InputStreamReader(next.getInputStream(), UTF_8));
    String status = in.readLine();
    if (status == null || !status.startsWith("HTTP/1.1 200")) {
      throw new IOException("the server answered " + status);
    }
    connections++;
    connected.complete(Instant.now());
    return in;
  }

  private void read(BufferedReader in) throws IOException {
    if (behaviour == Behaviour.STUCK) {
      stall(Integer.MAX_VALUE);
    }
    long left = behaviour == Behaviour.RECONNECTING ? 1 + random.nextInt(200) : Long.MAX_VALUE;
    String id = "";
    String data = "";
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.startsWith("id: ")) {
        id = line.substring("id: ".length());
      } else if (line.startsWith("data: ")) {
        data = line.substring("data: ".length());
      } else if (line.isEmpty() && !id.isEmpty()) {
        take(data);
        lastId = id;
        id = "";
        if (tally.sawTheEnd() || --left == 0) {
          return;
        }
        if (behaviour == Behaviour.SLOW) {
          stall(50);
        }
      }
    }
  }

  private void take(String data) throws IOException {
    Instant now = Instant.now();
    JsonNode event = JSON.readTree(data);
    tally.add(event);
    Instant at = Instant.parse(event.path("at").asText());
    if (at.isAfter(connected.join())) {
      delays.add(ChronoUnit.MICROS.between(at, now));
    }
  }

  /** Waits this long, or until the runs have ended. */
  private void stall(int millis) {
    try {
      runsEnded.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException stillRunning) {
      // The usual case.
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
