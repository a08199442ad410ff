package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.team.domain.Team;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventStreamTest extends ServerCase {
  @Test
  void goesOnFromEveryIdAfterARestartWithNoGapOrDouble() {
    ToolCall read = ToolCall.of("read", ToolKind.READ, "Read app.py");
    served.scripts.put(
        "ann", Script.says("a\r\ndata: b\n\n\uD83D").tool(read, "one").say("\uDE00"));
    String run = served.start(served.team("Pair", "ann", "bob"));
    List<EventStreamReader.Event> live = all(run, "", 2);
    assertThat(live)
        .extracting(EventStreamReader.Event::key)
        .hasSameElementsAs(stored(run))
        .doesNotHaveDuplicates();
    assertThat(live)
        .filteredOn(event -> event.type().equals("session.text_streamed"))
        .extracting(event -> event.json().at("/data/text").asText())
        .containsExactly("a\r\ndata: b\n\n\uD83D", "\uDE00", "Done.");

    served.restartServer();

    for (int had = 1; had < live.size(); had++) {
      List<EventStreamReader.Event> rest = live.subList(had, live.size());
      try (EventStreamReader events = client.events(run + "/events", live.get(had - 1).id())) {
        assertThat(
                Stream.generate(events::next).limit(rest.size()).map(EventStreamReader.Event::key))
            .containsExactlyInAnyOrderElementsOf(
                rest.stream().map(EventStreamReader.Event::key).toList());
      }
    }
    String ofAnotherRun = live.get(0).id().replace(ServedRepository.id(run), "other");
    for (String foreign : List.of("17", ofAnotherRun, live.get(0).id() + "9999")) {
      try (EventStreamReader events = client.events(run + "/events", foreign)) {
        assertThat(List.of(events.next().type(), events.next().type()))
            .containsExactly("reload", "run.run_started");
      }
    }
  }

  @Test
  void aClientThatReadsNothingHoldsUpNobodyAndLosesNothing() {
    CountDownLatch connected = new CountDownLatch(1);
    Script flood = Script.empty().run(folder -> await(connected));
    for (int i = 0; i < 100; i++) {
      flood = flood.tool(ToolCall.of("c" + i, ToolKind.READ, "read " + i), "x".repeat(19_000));
    }
    served.scripts.put("loud", flood.say("Done."));
    String run = served.start(served.team("Loud", "loud"));
    // More than the server has threads, and each with more coming than a socket holds.
    List<EventStreamReader> stuck =
        Stream.generate(() -> client.events(run + "/events")).limit(30).toList();
    connected.countDown();

    assertThat(served.finish(run).path("outcome").asText()).isEqualTo("completed");

    EventStreamReader late = stuck.get(0);
    late.until("session.session_closed");
    assertThat(late.seen)
        .extracting(EventStreamReader.Event::key)
        .containsAll(stored(run).stream().filter(key -> !key.startsWith("run@")).toList())
        .doesNotHaveDuplicates();
    stuck.forEach(EventStreamReader::close);
  }

  @Test
  void listsAndFollowsARunThatAnotherHostDrivesAndTakesItUpAfterwards() {
    served.scripts.put("far", Script.says("From afar.").hang());
    Team team = served.presets.find(served.team("Remote", "far", "near"));
    String run;
    try (EventStreamReader project = client.events(ServedRepository.P + "/events");
        Muster other =
            Muster.builder()
                .project(served.folder)
                .state(served.state)
                .journal(JdbcJournal.sqlite(served.state.resolve("journal.db")))
                .agent(served.agent)
                .build()) {
      project.until("runs");
      Run remote = other.start(team, "Elsewhere");
      run = ServedRepository.P + "/runs/" + remote.id();

      JsonNode listed =
          project.until("runs", now -> now.at("/runs/0/id").asText().equals(remote.id()));

      assertThat(listed.at("/runs/0/controllable").booleanValue()).isFalse();
      try (EventStreamReader events = client.events(run + "/events")) {
        assertThat(events.until("session.text_streamed").at("/data/text").asText())
            .isEqualTo("From afar.");
        client.post(run + "/cancel", "").refused(409, "another host");
        client.post(run + "/pause", "").refused(409, "not driven by this server");
        client.post(run + "/resume", "").refused(409, "another host");
        remote.pause();
        remote.stop("far");
        events.until("run.run_paused");
      }
    }
    client.post(run + "/resume", "").is(202);
    served.finish(run);
    assertThat(client.get(run).at("/members/2/lastOutcome").asText()).isEqualTo("completed");
  }

  @Test
  void saysSoAndEndsAtAnEventThatItCannotRead() {
    String run = served.start(served.team("Newer", "solo"));
    served.finish(run);
    Journal.Event newer = new Journal.Event("Noticed", 99, Instant.EPOCH, "{}");
    long end = client.get(run).path("position").longValue();
    served
        .journal
        .append(List.of(Journal.Append.to("run/" + ServedRepository.id(run), end, List.of(newer))))
        .join();

    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("run.run_ended");
      assertThat(events.until("problem").path("reason").asText()).contains("upgrade Muster");
      assertThat(events.next()).isNull();
    }
    client.call("GET", run, "").refused(500, "upgrade Muster");
    assertThat(client.get(ServedRepository.P + "/runs").at("/runs/0/problem").asText())
        .contains("version 99");
  }

  @Test
  void refusesAStreamTooManyUntilAClientLeaves() {
    try (MusterServer small =
        MusterServer.builder().project(served.project).maxStreams(1).start()) {
      Client few = new Client(() -> small);
      try (EventStreamReader only = few.events(ServedRepository.P + "/events")) {
        only.until("collisions");
        few.open(ServedRepository.P + "/events", "").refused(503, "as many event streams");
        assertThat(few.get("/projects").path("projects")).hasSize(1);
      }
      // The server hears of the leaving at once, but not in step with us.
      assertThat(IntStream.range(0, 200).anyMatch(attempt -> isLetIn(few))).isTrue();
    }
  }

  private static boolean isLetIn(Client client) {
    try (RawConnection wire = client.open(ServedRepository.P + "/events", "")) {
      return wire.head().startsWith("HTTP/1.1 200");
    }
  }

  private static List<EventStreamReader.Event> all(String run, String from, int sessions) {
    try (EventStreamReader events = client.events(run + "/events", from)) {
      events.until("run.run_ended");
      while (events.seen.stream().filter(e -> e.type().equals("session.session_closed")).count()
          < sessions) {
        events.next();
      }
      return events.seen;
    }
  }

  /** The places of all of a run's events, from the journal itself. */
  private static List<String> stored(String run) {
    return served.journal.streams("", Long.MAX_VALUE, 1000).join().stream()
        .filter(head -> head.stream().contains(ServedRepository.id(run)))
        .flatMap(
            head ->
                LongStream.rangeClosed(1, head.position())
                    .mapToObj(
                        at -> head.stream().replaceAll("^session/|(?<=^run)/.*", "") + "@" + at))
        .toList();
  }

  private static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
