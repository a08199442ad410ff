package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.process.internal.OutputCapture;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.internal.domain.FailureText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An agent's process, as lines in and messages out. No method blocks.
 *
 * <p>The watcher thread starts the process and the three stream threads, then waits for its exit or
 * for an interrupt, which any thread sends when the process is of no more use. Either way it ends
 * the whole tree. That closes the pipes even if a grandchild held them, so the reader delivers what
 * is left and every thread returns.
 *
 * <p>Not final, so that the fuzzer can stand in for the process.
 */
class AgentProcess {
  private static final Logger LOG = LoggerFactory.getLogger(AgentProcess.class);
  private static final int QUEUE_LIMIT = 10_000;
  private static final int STDERR_BYTES = 16 * 1024;
  private static final int STDERR_SHOWN = 1_000;
  private static final Duration THREAD_GRACE = Duration.ofSeconds(5);

  interface Listener {
    /** Takes each line that is not blank, in order, on the reader thread. */
    void line(String line);

    /** No message will be answered any more. Called once. */
    void lost(String reason);
  }

  /** Makes a process that has not been started. */
  interface Factory {
    AgentProcess create(ProcessCommand processCommand, Listener listener);
  }

  private final AgentLauncher launcher;
  private final ProcessCommand processCommand;
  private final AgentContext context;
  private final Listener listener;
  private final SecretMask secrets;
  private final Thread watcher;

  /** An empty entry closes the agent's input. */
  private final BlockingQueue<Optional<JsonNode>> outbox = new LinkedBlockingQueue<>();

  private final AtomicBoolean lost = new AtomicBoolean();
  private final CompletableFuture<Void> gone = new CompletableFuture<>();
  private volatile @Nullable Process process;
  private volatile @Nullable OutputCapture stderr;
  private volatile boolean closing;
  private volatile String lastStrayLine = "";
  private @Nullable String stopCause;
  private @Nullable QuietPeriodInput output;

  AgentProcess(
      AgentLauncher launcher,
      ProcessCommand processCommand,
      AgentContext context,
      Listener listener) {
    this.launcher = launcher;
    this.processCommand = processCommand;
    this.context = context;
    this.listener = listener;
    this.secrets = new SecretMask(launcher);
    this.watcher = thread("watch", this::watch);
  }

  void start() {
    watcher.start();
  }

  void send(JsonNode message) {
    if (outbox.size() >= QUEUE_LIMIT) {
      abort("is not reading its input: " + QUEUE_LIMIT + " messages are waiting");
    } else if (!lost.get()) {
      outbox.add(Optional.of(message));
    }
  }

  synchronized boolean isAlive() {
    Process started = process;
    return stopCause == null && !lost.get() && (started == null || started.isAlive());
  }

  /**
   * Runs an action on the reader thread once the agent has had a moment to say more. It replaces
   * any earlier one. Call it only while taking a line.
   */
  void afterQuiet(Runnable action) {
    requireNonNull(output, "the agent's output").afterQuiet(action);
  }

  SecretMask secrets() {
    return secrets;
  }

  /** Keeps a line that was no message, as a clue should the agent fail. */
  void noteStrayLine(String line) {
    lastStrayLine = line.length() > STDERR_BYTES ? line.substring(0, STDERR_BYTES) : line;
  }

  /** Gives the agent up at once, for a problem that reads on from "the agent". */
  void abort(String problem) {
    markLost(explain(problem));
    stop(problem);
  }

  /** Sends what is queued and closes the agent's input, then ends it after the grace. */
  CompletableFuture<Void> close() {
    closing = true;
    markLost("the session of the agent " + launcher + " was closed");
    stop("was closed");
    return gone;
  }

  /** One line of who had the problem, the problem, and what else the agent said. */
  String explain(String problem) {
    OutputCapture errors = stderr;
    String said = errors == null ? "" : clean(errors.text(), STDERR_BYTES * 4);
    String strayLine = clean(lastStrayLine, 200);
    return FailureText.of(
        "the agent " + launcher + " " + clean(problem, 2_000),
        strayLine,
        Excerpts.tail(said, STDERR_SHOWN).replace('\n', ' '));
  }

  private String clean(String text, int limit) {
    return Excerpts.line(secrets.mask(Excerpts.withoutColours(text)), limit);
  }

  private void markLost(String reason) {
    if (lost.compareAndSet(false, true)) {
      listener.lost(reason);
    }
  }

  /** Wakes the watcher, once. Returns the first cause that was given. */
  private synchronized String stop(String cause) {
    if (stopCause == null) {
      stopCause = cause;
      watcher.interrupt();
    }
    return stopCause;
  }

  private void watch() {
    boolean ended = true;
    List<Path> files = new ArrayList<>();
    try {
      if (!lost.get()) {
        ProcessTree tree = launcher.start(processCommand, context.folder(), files::add);
        try {
          supervise(tree);
        } finally {
          ended = tree.end(Duration.ZERO);
        }
      }
    } catch (Throwable e) {
      markLost(clean(Failures.describe(e), 2_000));
    } finally {
      files.forEach(file -> file.toFile().delete());
      release(ended);
    }
  }

  private void supervise(ProcessTree tree) throws InterruptedException {
    context.processStarted(tree.process().toHandle(), tree.marker());
    Process child = tree.process();
    process = child;
    OutputCapture errors =
        OutputCapture.tail(child.getErrorStream(), STDERR_BYTES, threadName("stderr"));
    stderr = errors;
    Thread reader = thread("read", () -> read(child.getInputStream()));
    Thread writer = thread("write", () -> write(child.getOutputStream()));
    String cause;
    try {
      reader.start();
      writer.start();
      cause = awaitStop(tree);
      tree.remember();
    } finally {
      outbox.add(Optional.empty());
    }
    // A stream closes a moment before the exit that explains it can be seen.
    if (!lost.get() && child.waitFor(1, TimeUnit.SECONDS)) {
      cause = "exited with code " + child.exitValue();
    }
    tree.end(closing ? launcher.closeGrace() : Duration.ZERO);
    reader.join(THREAD_GRACE.toMillis());
    boolean joined = errors.join(THREAD_GRACE);
    markLost(explain(cause));
    writer.join(THREAD_GRACE.toMillis());
    if (!joined || reader.isAlive() || writer.isAlive()) {
      LOG.warn("A process that left the tree of the agent {} still holds its pipes", launcher);
    }
  }

  private String awaitStop(ProcessTree tree) {
    try {
      while (isAlive() && !tree.process().waitFor(2, TimeUnit.SECONDS)) {
        tree.remember();
      }
    } catch (InterruptedException woken) {
      // Only stop() interrupts this thread, and it has left the cause.
    }
    String cause = stop("exited");
    Thread.interrupted();
    return cause;
  }

  /** Completes {@link #gone} from the executor, since a thread cannot report its own end. */
  private void release(boolean ended) {
    Callable<Boolean> join =
        () -> {
          if (!Thread.currentThread().equals(watcher)) {
            watcher.join(THREAD_GRACE.toMillis());
          }
          return true;
        };
    BlockingCall.start(context.executor(), join)
        .result()
        .whenComplete(
            (joined, refused) -> {
              if (ended) {
                gone.complete(null);
              } else {
                gone.completeExceptionally(
                    new MusterException("a process of the agent " + launcher + " would not end"));
              }
            });
  }

  private void read(InputStream in) {
    try (in) {
      QuietPeriodInput quiet = new QuietPeriodInput(in);
      output = quiet;
      LineReader lines = new LineReader(quiet);
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (!line.isEmpty()) {
          tap(AcpAgent.Direction.RECEIVED, line);
          if (!lost.get()) {
            listener.line(line);
          }
        }
      }
      stop("closed its standard output");
    } catch (LineReader.TooLongException e) {
      abort("sent a protocol line over 64 MB");
    } catch (IOException e) {
      stop("closed its standard output");
    } catch (Throwable e) {
      abort("sent a message that could not be handled: " + Failures.describe(e));
    }
  }

  private void write(OutputStream out) {
    try (out) {
      for (var next = outbox.take(); next.isPresent(); next = outbox.take()) {
        byte[] line = Json.WRITER.writeValueAsBytes(next.get());
        if (launcher.wireTap().isPresent()) {
          tap(AcpAgent.Direction.SENT, new String(line, UTF_8));
        }
        out.write(line);
        out.write('\n');
        out.flush();
      }
    } catch (IOException e) {
      stop("closed its standard input");
    } catch (Throwable e) {
      abort("could not be sent a message: " + Failures.describe(e));
    }
  }

  private void tap(AcpAgent.Direction direction, String line) {
    try {
      launcher.wireTap().ifPresent(tap -> tap.accept(direction, line));
    } catch (RuntimeException e) {
      LOG.warn("The wire tap of the agent {} threw", launcher, e);
    }
  }

  private Thread thread(String job, Runnable work) {
    Thread thread = new Thread(work, threadName(job));
    thread.setDaemon(true);
    return thread;
  }

  private String threadName(String job) {
    return "muster-acp-" + job + "-" + context.name();
  }
}
