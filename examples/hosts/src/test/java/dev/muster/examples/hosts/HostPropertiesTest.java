package dev.muster.examples.hosts;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.harness.Generators;
import dev.muster.harness.Scenario;
import dev.muster.harness.Schedule;
import dev.muster.harness.Simulator;
import dev.muster.harness.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** A host's jqwik suite for its own agent and journal. The seeds are fixed to keep builds alike. */
class HostPropertiesTest {
  private final List<Path> files = new ArrayList<>();
  private Path folder;

  @Property(tries = 10, seed = "1")
  void theEngineKeepsItsInvariantsOnOurJournal(@ForAll("schedules") Schedule schedule) {
    Trial trial = Simulator.over(() -> open(newFile())).replay(schedule);
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
  }

  @Provide
  Arbitrary<Schedule> schedules() {
    return Generators.schedules(Scenario.SESSION);
  }

  @Property(tries = 40, seed = "2")
  void everyTurnOfOurAgentEndsAsItsServiceDidAndKeepsItsText(
      @ForAll @Size(max = 6) List<String> pieces, @ForAll Ending ending) {
    VirtualScheduler time = new VirtualScheduler();
    CompletableFuture<Void> call = new CompletableFuture<>();
    Agent agent =
        new AssistantAgent(
            (prompt, sink) -> {
              pieces.forEach(sink);
              return call;
            });
    try (Sessions sessions = Sessions.builder().scheduler(time).executor(time).build()) {
      Session session = time.await(sessions.open(options(agent)));
      CompletableFuture<TurnResult> turn = session.send("Go");
      time.runUntilIdle();
      switch (ending) {
        case COMPLETED -> call.complete(null);
        case FAILED -> call.completeExceptionally(new IOException("down"));
        case ABORTED -> session.abort();
        case STALLED -> time.advance(Duration.ofMinutes(3));
      }
      TurnResult result = time.await(turn);
      assertThat(result.outcome().name()).isEqualTo(ending.name());
      assertThat(result.text()).isEqualTo(String.join("", pieces));
      assertThat(call).as("the call to the service").isDone();
    }
  }

  enum Ending {
    COMPLETED,
    FAILED,
    ABORTED,
    STALLED
  }

  @Property(tries = 10, seed = "3")
  void afterARestartOurAgentIsToldWhatOurJournalKept(@ForAll String answer) {
    Path file = newFile();
    List<String> prompts = new CopyOnWriteArrayList<>();
    Agent agent =
        new AssistantAgent(
            (prompt, sink) -> {
              prompts.add(prompt);
              sink.accept("<" + answer + ">");
              return completedFuture(null);
            });
    for (String prompt : List.of("First", "Second")) {
      try (Sessions sessions = Sessions.builder().journal(open(file)).build()) {
        sessions.open(options(agent)).join().send(prompt).join();
      }
    }
    assertThat(prompts.get(1)).containsSubsequence("First", "<" + answer + ">", "Second");
  }

  @Property(tries = 25, seed = "4")
  void aCrashInAWriteLosesOnlyThatCommit(@ForAll @IntRange(min = 1, max = 90) int lost)
      throws IOException {
    Path file = twoCommits();
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - lost));
    try (Journal journal = open(file)) {
      assertThat(journal.streams("", Long.MAX_VALUE, 9).join())
          .extracting(Journal.Head::stream)
          .containsExactly("a");
      journal.append(List.of(append("d"))).join();
    }
    try (Journal journal = open(file)) {
      assertThat(journal.streams("", Long.MAX_VALUE, 9).join())
          .extracting(Journal.Head::stream)
          .containsExactly("d", "a");
    }
  }

  @Property(tries = 25, seed = "5")
  void aDamagedFileIsRefusedAndLeftAsItIs(@ForAll @IntRange(max = 150) int at) throws IOException {
    Path file = twoCommits();
    byte[] damaged = Files.readAllBytes(file);
    damaged[at] ^= 0x40;
    Files.write(file, damaged);
    assertThatExceptionOfType(JournalException.class)
        .isThrownBy(() -> open(file))
        .extracting(e -> e.kind().name())
        .isEqualTo(at < 4 ? "FOREIGN" : at < 8 ? "NEWER" : "DAMAGED");
    assertThat(file).hasBinaryContent(damaged);
  }

  private Path twoCommits() {
    Path file = newFile();
    try (Journal journal = open(file)) {
      journal.append(List.of(append("a"))).join();
      journal.append(List.of(append("b"), append("c"))).join();
    }
    return file;
  }

  private static Append append(String stream) {
    return Append.to(stream, 0, List.of(new Event("noted", 1, Instant.EPOCH, "{}")));
  }

  private SessionOptions options(Agent agent) {
    return SessionOptions.builder("chat", agent, folder).build();
  }

  static Journal open(Path file) {
    try {
      return new FileJournal(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path newFile() {
    Path file = folder.resolve("journal-" + files.size());
    files.add(file);
    return file;
  }

  @BeforeProperty
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("host");
  }

  @AfterProperty
  void removeFolder() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    Files.delete(folder);
  }
}
