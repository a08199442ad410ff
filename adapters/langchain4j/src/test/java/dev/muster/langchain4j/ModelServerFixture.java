package dev.muster.langchain4j;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Real sessions on a scripted server, whose retries wait a millisecond. */
abstract class ModelServerFixture {
  final Journal journal = Journal.inMemory();
  Sessions sessions = Sessions.builder().sharedJournal(journal).build();
  ModelServer server;
  @TempDir Path folder;

  ModelServer serve(Reply... replies) {
    server = ModelServer.playing(replies);
    return server;
  }

  SessionOptions.Builder options(LangChain4jAgent.Builder agent) {
    Duration moment = Duration.ofMillis(1);
    return SessionOptions.builder("ann", agent.retries(3, moment).build(), folder)
        .limits(SessionLimits.builder().retries(3, moment).build());
  }

  Session open(LangChain4jAgent.Builder agent) {
    return open(options(agent));
  }

  Session open(SessionOptions.Builder options) {
    return soon(sessions.open(options.build()));
  }

  TurnResult ask(LangChain4jAgent.Builder agent) {
    return soon(open(agent).send("Go"));
  }

  static <T> T soon(CompletableFuture<T> future) {
    return future.copy().orTimeout(20, TimeUnit.SECONDS).join();
  }

  @AfterEach
  void closeAll() throws IOException {
    sessions.close();
    if (server != null) {
      server.close();
    }
  }
}
