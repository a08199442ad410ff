package dev.muster.examples.benchmarks;

import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.jdbc.JdbcJournal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sessions with the {@link EchoAgent} on a SQLite file, with every setting at its default. */
final class EchoHost implements AutoCloseable {
  private final EchoAgent agent = new EchoAgent();
  private final Path file;
  private final Sessions sessions;

  EchoHost(Path file) {
    this.file = file;
    this.sessions = Sessions.builder().journal(JdbcJournal.sqlite(file)).build();
  }

  EchoAgent agent() {
    return agent;
  }

  CompletableFuture<Session> open(int number) {
    return sessions.open(
        SessionOptions.builder("chat-" + number, agent, file.resolveSibling("")).build());
  }

  List<Session> openMany(int count) {
    return all(IntStream.range(0, count).mapToObj(this::open));
  }

  /** Takes turns, each once the one before it is durable, and checks their answers. */
  static CompletableFuture<Session> takeTurns(Session session, int turns) {
    CompletableFuture<Session> done = CompletableFuture.completedFuture(session);
    for (int turn = 0; turn < turns; turn++) {
      String prompt = EchoAgent.prompt(turn);
      done =
          done.thenCompose(ready -> session.send(prompt))
              .thenApply(
                  result -> {
                    EchoAgent.check(prompt, result);
                    return session;
                  });
    }
    return done;
  }

  /** Starts them all, then waits for them all. */
  static <T> List<T> all(Stream<CompletableFuture<T>> work) {
    try {
      return work.toList().stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof WrongAnswer wrong ? wrong : e;
    }
  }

  @Override
  public void close() {
    sessions.close();
  }
}
