package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.Muster;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What requests ask of the journal, and what they answer when it does not. Time is virtual. */
class JournalReadsTest extends ServerCase {
  private final Journal store = Journal.inMemory();
  private final Set<String> read = ConcurrentHashMap.newKeySet();
  private volatile boolean silent;
  private Muster muster;
  private MusterServer server;
  private final Client reader = new Client(() -> server);

  @BeforeEach
  void serveFiveRuns() {
    for (int run = 1; run <= 5; run++) {
      Journal.Event event = new Journal.Event("Unknown", 1, Instant.EPOCH, "{}");
      store.append(List.of(Journal.Append.to("run/r" + run, 0, List.of(event)))).join();
    }
    InvocationHandler watched =
        (self, method, arguments) -> {
          if (method.getName().startsWith("read")) {
            read.add((String) arguments[0]);
          }
          return silent && method.getReturnType() == CompletableFuture.class
              ? new CompletableFuture<>()
              : method.invoke(store, arguments);
        };
    Object journal =
        Proxy.newProxyInstance(
            Journal.class.getClassLoader(), new Class<?>[] {Journal.class}, watched);
    VirtualScheduler time = new VirtualScheduler();
    muster =
        Muster.builder()
            .project(served.folder)
            .state(served.state)
            .journal((Journal) journal)
            .scheduler(time)
            .executor(time)
            .build();
    server =
        MusterServer.builder()
            .project(ServedProject.builder(muster, served.folder).build())
            .start();
  }

  @AfterEach
  void stopServing() {
    server.close();
    muster.close();
  }

  @Test
  void aPageOfRunsReadsNoOlderOneButTheNext() {
    JsonNode page = reader.get(ServedRepository.P + "/runs?offset=1&limit=2");

    assertThat(page.findValuesAsText("id")).containsExactly("r4", "r3");
    assertThat(page.path("more").booleanValue()).isTrue();
    assertThat(read).containsExactlyInAnyOrder("run/r5", "run/r4", "run/r3", "run/r2");

    JsonNode last = reader.get(ServedRepository.P + "/runs?offset=3&limit=2");
    assertThat(last.findValuesAsText("id")).containsExactly("r2", "r1");
    assertThat(last.path("more").booleanValue()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/runs", "/runs/r1", "/runs/r1/sessions", "/runs/r1/events"})
  void aJournalThatDoesNotAnswerIsUnavailable(String path) {
    silent = true;

    reader.call("GET", ServedRepository.P + path, "").refused(503, "the journal took longer than");
  }
}
