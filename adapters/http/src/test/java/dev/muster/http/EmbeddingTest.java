package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.MemberTurn;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingTest extends ServerCase {
  private URI browsed;

  @BeforeAll
  static void stopServing() {
    served.server.close();
  }

  @Test
  void aClosedServerLeavesNoThreadAndFreesItsPort() throws InterruptedException {
    Muster muster = served.muster;
    Path folder = served.folder;

    ServedProject project =
        ServedProject.builder(muster, folder)
            .runOptions(team -> RunOptions.builder().permissions(PermissionPolicy.ASK))
            .build();
    try (MusterServer server = MusterServer.builder().project(project).start()) {
      browse(server.page());
    }

    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith("muster-http")) {
        thread.join(5_000);
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
    try (MusterServer again =
        MusterServer.builder().project(project).port(browsed.getPort()).start()) {
      assertThat(again.page()).hasPort(browsed.getPort()).isNotEqualTo(browsed);
    }
  }

  @Test
  void closingEndsOpenStreamsAndNotTheRunsOrTheirQuestions() {
    ToolCall make = ToolCall.of("make", ToolKind.EXECUTE, "make");
    served.scripts.put("own", Script.empty().ask(make, Script.says("Made."), Script.says("No.")));
    RunOptions options =
        RunOptions.builder()
            .permissions(PermissionPolicy.ASK)
            .permissionHandler(served.project.permissionHandler())
            .build();
    Run run =
        served.muster.start(served.presets.find(served.team("Hosts", "own")), "Build", options);
    served.restartServer();
    JsonNode asked;
    try (EventStreamReader events = served.client.events(ServedRepository.P + "/events")) {
      asked = events.until("permissions", now -> !now.path("permissions").isEmpty());
      served.restartServer();
      assertThat(Stream.generate(events::next).limit(100).anyMatch(event -> event == null))
          .isTrue();
    }

    String id = asked.at("/permissions/0/id").asText();
    served.client.post(ServedRepository.P + "/permissions/" + id, "{'allow':true}").is(204);

    assertThat(asked.at("/permissions/0/run").isNull()).isTrue();
    assertThat(run.await().turns()).extracting(MemberTurn::text).containsExactly("Made.");
    served.server.close();
  }

  @Test
  void aJournalThatIsAwayHoldsUpOnlyWhatNeedsIt() throws InterruptedException {
    CompletableFuture<Void> back = new CompletableFuture<>();
    Semaphore listings = new Semaphore(0);
    Journal real = Journal.inMemory();
    InvocationHandler away =
        (self, method, arguments) -> {
          Object answer = method.invoke(real, arguments);
          if (!method.getName().equals("streams")) {
            return answer;
          }
          listings.release();
          return back.thenCompose(now -> (CompletableFuture<?>) answer);
        };
    Journal journal =
        (Journal)
            Proxy.newProxyInstance(
                Journal.class.getClassLoader(), new Class<?>[] {Journal.class}, away);
    try (Muster muster =
            Muster.builder().project(served.folder).state(served.state).journal(journal).build();
        MusterServer server =
            MusterServer.builder()
                .project(ServedProject.builder(muster, served.folder).build())
                .start()) {
      Client client = new Client(() -> server);
      List<EventStreamReader> streams =
          Stream.generate(() -> client.events(ServedRepository.P + "/events")).limit(20).toList();
      List<RawConnection> waiting =
          Stream.generate(() -> client.open(ServedRepository.P + "/runs", "")).limit(15).toList();
      // The streams share one listing, which makes up the 16 threads.
      listings.acquire(16);

      streams.get(19).until("permissions");
      Stream.of(
              "/projects",
              ServedRepository.P + "/permissions",
              ServedRepository.P + "/collisions",
              "/openapi.json")
          .forEach(client::get);
      client
          .post(ServedRepository.P + "/permissions/lost", "{'allow':true}")
          .refused(404, "'lost'");
      new RawConnection(server.port())
          .send("GET /x.js HTTP/1.1", "Host: localhost")
          .refused(404, "x.js");

      back.complete(null);
      streams.get(19).until("runs");
      assertThat(waiting).allMatch(wire -> wire.head().startsWith("HTTP/1.1 200"));
      streams.forEach(EventStreamReader::close);
      waiting.forEach(RawConnection::close);
    }
  }

  @Test
  void badSettingsAreRefusedWithTheCure(@TempDir Path noRepository) {
    MusterServer.Builder builder = MusterServer.builder();
    ServedProject.Builder other = ServedProject.builder(served.muster, noRepository);

    assertThatThrownBy(builder::start).hasMessageContaining("needs a project");
    assertThatThrownBy(() -> builder.token("short")).hasMessageContaining("16 to 256");
    assertThatThrownBy(() -> builder.maxStreams(0)).hasMessageContaining("from 1");
    assertThatThrownBy(() -> other.id("a/b")).hasMessageContaining("'a/b'");
    builder.project(served.project);
    assertThatThrownBy(() -> builder.project(other.id("shop").build()))
        .hasMessageContaining("two projects have the id 'shop'");
    assertThatThrownBy(() -> builder.project(other.id("other").build()).start())
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("git");
    assertThat(ServedProject.builder(served.muster, Path.of(".My shop (2)")).build().id())
        .isEqualTo("My-shop-2-");
  }

  private void browse(URI page) {
    browsed = page;
    try (RawConnection wire = new RawConnection(page.getPort())) {
      String token = page.getFragment().substring("token=".length());
      wire.send(
          "GET /api/v1/projects HTTP/1.1", "Host: localhost", "Authorization: Bearer " + token);
      assertThat(wire.head()).startsWith("HTTP/1.1 200");
    }
  }
}
