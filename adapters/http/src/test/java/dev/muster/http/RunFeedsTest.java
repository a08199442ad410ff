package dev.muster.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Teams;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What clients cost the journal, on a log whose reads the test answers. */
class RunFeedsTest {
  private final List<String> asked = new ArrayList<>();
  private final List<CompletableFuture<List<RunLog.Entry>>> reads = new ArrayList<>();
  private final RunFeeds feeds = new RunFeeds(Runnable::run);
  private final RunLog log =
      (RunLog)
          Proxy.newProxyInstance(
              RunLog.class.getClassLoader(),
              new Class<?>[] {RunLog.class},
              (self, method, arguments) ->
                  switch (method.getName()) {
                    case "has" -> completedFuture(true);
                    case "follow" -> read((String) arguments[0]);
                    default ->
                        new RunEvent.RunStarted(
                            "r",
                            RunSpec.builder(Teams.implementAndChallenge(), "g").build(),
                            Instant.EPOCH);
                  });

  @Test
  void clientsAtOneCursorShareAReadWhichTheLastToLeaveStops() {
    CompletableFuture<SseFrames> one = follow("").next();
    CompletableFuture<SseFrames> other = follow("").next();
    assertThat(asked).hasSize(1);

    one.cancel(false);
    assertThat(reads.get(0)).isNotDone();
    other.cancel(false);

    assertThat(reads.get(0)).isCancelled();
    assertThat(follow("").next()).isNotDone();
    assertThat(asked).hasSize(2);
  }

  @Test
  void aLargeReadIsCutAndGoesOnFromTheLastEventSent() {
    EventStream.Source client = follow("");
    CompletableFuture<SseFrames> frames = client.next();

    reads.get(0).complete(List.of(notice(1, 200_000), notice(2, 200_000), notice(3, 200_000)));
    client.next();

    assertThat(frames.join().bytes().remaining()).isBetween(400_000, 401_000);
    assertThat(asked).containsExactly("", "2");
  }

  @Test
  void onlyTheLatestBatchesAreKeptAndOlderOnesAreReadAgain() {
    EventStream.Source first = follow("");
    for (int position = 1; position <= 17; position++) {
      first.next();
      reads.get(position - 1).complete(List.of(notice(position, 1024 * 1024)));
    }
    asked.clear();

    assertThat(follow("16").next()).isCompleted();
    assertThat(follow("").next()).isNotDone();
    assertThat(asked).containsExactly("");
  }

  private EventStream.Source follow(String cursor) {
    return feeds.follow("p", log, cursor);
  }

  private CompletableFuture<List<RunLog.Entry>> read(String cursor) {
    CompletableFuture<List<RunLog.Entry>> read = new CompletableFuture<>();
    asked.add(cursor);
    reads.add(read);
    return read;
  }

  private static RunLog.Entry notice(int position, int size) {
    return new LogEntry(
        new RunEvent.Noticed("x".repeat(size)),
        Instant.EPOCH,
        Optional.empty(),
        position,
        String.valueOf(position));
  }
}
