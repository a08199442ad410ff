package dev.muster.orchestration.run.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.Recorded;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sample is what version 1 wrote. Add lines for new kinds, and never edit the old ones. */
class StoredFormatTest {
  private static final Pattern LINE =
      Pattern.compile("\\{\"type\":\"(\\w+)\",\"version\":(\\d+),\"event\":(.*)}");

  private final EventCodec<RunEvent> codec = new EventCodec<>(RunEvent.class);
  private final List<String> lines = Recorded.read("run-events-v1.jsonl").lines().toList();

  /** The same, and a line for each kind that a run in one worktree, left to itself, never has. */
  private final List<String> everyKind =
      Stream.concat(lines.stream(), Recorded.read("run-events-v1-more.jsonl").lines()).toList();

  private RunEvent decode(String line) {
    Matcher parts = LINE.matcher(line);
    assertThat(parts.matches()).as(line).isTrue();
    return codec.decode(
        "run/r1",
        new Journal.Entry(
            1,
            new Journal.Event(
                parts.group(1), Integer.parseInt(parts.group(2)), Instant.EPOCH, parts.group(3))));
  }

  private String encode(RunEvent event) {
    Journal.Event stored = codec.encode(event, Instant.EPOCH);
    return "{\"type\":\""
        + stored.type()
        + "\",\"version\":"
        + stored.version()
        + ",\"event\":"
        + stored.json()
        + "}";
  }

  @Test
  void theSampleHoldsEveryStoredKind() {
    Set<Class<?>> kinds =
        new HashSet<>(
            List.of(
                RunEvent.MemberActivity.class,
                RunEvent.CollisionFound.class,
                RunEvent.Missed.class));
    everyKind.forEach(line -> kinds.add(decode(line).getClass()));
    assertThat(kinds).containsExactlyInAnyOrder(RunEvent.class.getPermittedSubclasses());
  }

  @Test
  void theSampleIsWrittenBackAsItWas() {
    assertThat(everyKind.stream().map(this::decode).map(this::encode))
        .isNotEmpty()
        .containsExactlyElementsOf(everyKind);
  }

  @Test
  void theSampleFoldsToItsResult() {
    RunState state = RunState.initial();
    for (String line : lines) {
      state = state.apply(decode(line));
    }
    RunResult result = state.result().orElseThrow();
    assertThat(result.outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(result.iterations()).isEqualTo(3);
    assertThat(result.branch()).contains("muster/r1");
    assertThat(result.changed()).isTrue();
    assertThat(result.notices()).contains("you have uncommitted changes in 1 file");
    assertThat(result.usage()).contains(Usage.of(1200, 34).withCost(new BigDecimal("0.015")));
  }
}
