package dev.muster.opentelemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.fakes.Script;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.spi.RunFormat;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class OneTraceTest extends TelemetryFixture {
  /** A host that starts a run, prints its id and its trace's, and dies in the worker's turn. */
  static final class DyingHost {
    private DyingHost() {}

    public static void main(String[] arguments) {
      Path temp = Path.of(arguments[0]);
      Recording recording = new Recording();
      Journal journal = JdbcJournal.sqlite(temp.resolve("journal.db"));
      CompletableFuture<Void> atWork = new CompletableFuture<>();
      Muster muster =
          project(temp, agent(Script.empty().run(folder -> atWork.complete(null)).hang()))
              .journal(journal)
              .build();
      Telemetry.builder(recording.sdk).build().observe(muster);
      String run = recording.inSpan("request", () -> muster.start(TEAM, "Go").id());
      atWork.join();
      journal.follow(RunFormat.traceStream(run), 0, 1).join();
      System.out.println(run + " " + recording.only("request").getTraceId());
      Runtime.getRuntime().halt(0);
    }
  }

  @Test
  void aRunThatAnotherProcessBeganGoesOnInItsTrace() throws IOException {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                DyingHost.class.getName(),
                temp.toString())
            .redirectError(temp.resolve("errors").toFile())
            .start();
    try {
      assertThat(host.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue())
          .as(Files.readString(temp.resolve("errors")))
          .isZero();
      String[] ids = new String(host.getInputStream().readAllBytes(), UTF_8).strip().split(" ", -1);

      Journal stored = JdbcJournal.sqlite(temp.resolve("journal.db"));
      try (Muster muster = observed(project(temp, agent(WORKS)).journal(stored))) {
        muster.resume(ids[0]).await();
      }

      assertThat(recording.spans()).extracting(SpanData::getTraceId).containsOnly(ids[1]);
      assertThat(recording.paths())
          .contains(RUN + " > iteration > invoke_agent ann = completed", RUN + " = completed");
    } finally {
      host.destroyForcibly();
    }
  }

  @Test
  void aResumeAndAFollowUpStayInTheTraceAndLinkToTheirCallers() {
    String id;
    try (Muster muster = observed(builder(hangs).pauseOnClose())) {
      id = muster.start(TEAM, "Go").id();
      atWork.join();
    }
    assertThat(recording.open).hasValue(0);
    try (Muster muster = observed(builder(WORKS))) {
      recording.inSpan("resuming", () -> muster.resume(id).await());
      recording.inSpan("asking again", () -> muster.resume(id).await());
      recording.inSpan("going on", () -> muster.goOn(id, "More", RunOptions.defaults()).await());
    }

    List<SpanData> runs = recording.named(RUN);
    assertThat(recording.paths())
        .filteredOn(path -> !path.contains("invoke_agent"))
        .containsExactly(
            RUN + " > iteration = interrupted",
            RUN + " = interrupted",
            RUN + " > " + RUN + " > iteration = complete",
            RUN + " > " + RUN + " = completed",
            RUN + " > " + RUN + " > iteration = complete",
            RUN + " > " + RUN + " = completed");
    assertThat(recording.named("invoke_"))
        .extracting(SpanData::getTraceId)
        .containsOnly(runs.get(0).getTraceId());
    assertThat(runs)
        .extracting(run -> run.getLinks().stream().map(LinkData::getSpanContext).toList())
        .containsExactly(
            List.of(),
            List.of(recording.only("resuming").getSpanContext()),
            List.of(recording.only("going on").getSpanContext()));
    assertThat(recording.sum("muster.outcomes", "run")).isEqualTo(2);
  }

  @Test
  void aJournalThatFailsLeavesNoSpanOpenAndTheTraceIsForgottenWithTheRun() {
    AtomicBoolean full = new AtomicBoolean();
    Journal failing =
        new ForwardingJournal(journal) {
          @Override
          public CompletableFuture<Void> append(List<Append> appends) {
            return full.get()
                ? failedFuture(new JournalException(JournalException.Kind.UNAVAILABLE, "private"))
                : super.append(appends);
          }
        };
    String id;
    try (Muster muster = observed(builder(hangs).sharedJournal(failing))) {
      Run run = muster.start(TEAM, "Go");
      id = run.id();
      atWork.join();
      journal.follow(RunFormat.traceStream(id), 0, 1).join();
      full.set(true);
      run.cancel();
      run.await();
    }
    assertThat(recording.paths())
        .contains(RUN + " = failed", RUN + " > iteration > invoke_agent ann = interrupted");
    assertThat(recording.everything()).doesNotContain("private");

    try (Muster muster = observed(builder(WORKS))) {
      muster.cancel(id);
      muster.clean(CleanOptions.builder().run(id).forget(true).build());
    }
    assertThat(journal.streams("", Long.MAX_VALUE, 100).join()).isEmpty();
  }
}
