package dev.muster.http;

import dev.muster.core.MusterException;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The socket, the threads and their bounds. Jetty's threads read and write and never block, so that
 * a connection costs no thread; whatever may wait for git or the journal goes to the workers.
 */
final class Transport {
  static final String ADDRESS = "127.0.0.1";

  private static final Logger LOG = LoggerFactory.getLogger(Transport.class);
  private static final Duration IDLE = Duration.ofSeconds(30);
  private static final int IO_THREADS = 8;
  private static final int WORKERS = 16;
  private static final int WAITING_REQUESTS = 1024;
  private static final int OTHER_CONNECTIONS = 256;
  private static final int HEADER_BYTES = 16 * 1024;
  private static final int SEND_BUFFER_BYTES = 128 * 1024;

  private final Server server;
  private final ServerConnector connector;
  private final BlockingWorkPool workers;
  private final Semaphore streams;
  private final int port;

  /** Takes the port, and starts no thread yet. */
  Transport(int wantedPort, int maxStreams) {
    QueuedThreadPool io = new QueuedThreadPool(IO_THREADS, 2);
    io.setName("muster-http-io");
    io.setDaemon(true);
    io.setReservedThreads(0);
    server = new Server(io, new ScheduledExecutorScheduler("muster-http-timer", true), null);
    connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(protocol()));
    connector.setHost(ADDRESS);
    connector.setPort(wantedPort);
    connector.setIdleTimeout(IDLE.toMillis());
    connector.setAcceptQueueSize(OTHER_CONNECTIONS);
    // The system would let this grow to megabytes for each client that does not read.
    connector.setAcceptedSendBufferSize(SEND_BUFFER_BYTES);
    server.addConnector(connector);
    server.addBean(new NetworkConnectionLimit(maxStreams + OTHER_CONNECTIONS, connector));
    streams = new Semaphore(maxStreams);
    workers = new BlockingWorkPool(WORKERS, WAITING_REQUESTS, this::later);
    try {
      connector.open();
    } catch (IOException e) {
      throw new MusterException(explain(wantedPort, e), e);
    }
    port = connector.getLocalPort();
  }

  private static HttpConfiguration protocol() {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(HEADER_BYTES);
    http.setHeaderCacheCaseSensitive(true);
    // A team's name may hold any of these. We split a path before we decode it, so none is
    // ambiguous.
    http.setUriCompliance(
        UriCompliance.DEFAULT.with(
            "names",
            UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
            UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
            UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
    return http;
  }

  private static String explain(int port, IOException failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    String why = String.valueOf(cause.getMessage());
    return cause instanceof BindException && why.contains("in use")
        ? "port " + port + " is in use; choose another, or 0 for any that is free"
        : "port " + port + " cannot be listened on: " + why;
  }

  void start(Handler handler, Request.Handler errors) {
    server.setHandler(handler);
    server.setErrorHandler(errors);
    try {
      server.start();
    } catch (Exception e) {
      throw new MusterException("the server could not start: " + e.getMessage(), e);
    }
  }

  int port() {
    return port;
  }

  /** For short work that never blocks. */
  Executor executor() {
    return server.getThreadPool();
  }

  BlockingWorkPool workers() {
    return workers;
  }

  /** One permit for each event stream that may yet be opened. */
  Semaphore streams() {
    return streams;
  }

  /** Runs a task that never blocks after a delay, and gives what cancels it. */
  Runnable later(Duration delay, Runnable task) {
    return server.getScheduler().schedule(task, delay)::cancel;
  }

  void close() {
    boolean interrupted = Thread.interrupted();
    try {
      try {
        connector.close();
        server.stop();
      } finally {
        workers.close();
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } catch (Exception e) {
      LOG.warn("The server did not stop cleanly", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
