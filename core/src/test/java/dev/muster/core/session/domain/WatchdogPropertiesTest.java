package dev.muster.core.session.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.domain.Watchdog.Status;
import dev.muster.core.session.domain.Watchdog.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class WatchdogPropertiesTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  record Progress(int afterMillis, Tier tier) {}

  @Provide
  Arbitrary<List<Progress>> progress() {
    return Combinators.combine(
            Arbitraries.integers().between(1, 200_000),
            Arbitraries.of(Tier.IDLE, Tier.TOOL, Tier.PATIENT))
        .as(Progress::new)
        .list()
        .ofMaxSize(15);
  }

  @Property(tries = 500, seed = "11")
  void itStallsExactlyWhenANaiveDeadlineWould(
      @ForAll("progress") List<Progress> progress,
      @ForAll @IntRange(min = 200, max = 150_000) int idle,
      @ForAll @IntRange(min = 200, max = 600_000) int tool) {
    SessionLimits limits =
        SessionLimits.builder().idle(Duration.ofMillis(idle)).tool(Duration.ofMillis(tool)).build();
    Instant deadline = START.plusMillis(idle);
    Instant at = START;
    Watchdog watchdog = Watchdog.start(limits, START);
    Instant tick = START.plus(watchdog.delay());
    Tier tier = Tier.IDLE;
    Iterator<Progress> coming = progress.iterator();
    Progress next = coming.hasNext() ? coming.next() : null;
    while (watchdog.status() == Status.WATCHING) {
      if (next != null && at.plusMillis(next.afterMillis()).isBefore(tick)) {
        at = at.plusMillis(next.afterMillis());
        assertThat(at).as("progress after the deadline").isBefore(deadline);
        tier = next.tier();
        deadline = at.plus(limits.silence(tier).orElseThrow());
        watchdog = watchdog.progressed(at);
        next = coming.hasNext() ? coming.next() : null;
      } else {
        watchdog = watchdog.ticked(limits, tier, tick);
        tick = tick.plus(watchdog.delay());
      }
    }
    assertThat(watchdog.status()).isEqualTo(Status.STALLED);
    assertThat(tick).isEqualTo(deadline);
  }

  @Property(tries = 500, seed = "12")
  void noClockChangeShortensTheAllowanceOrLiftsTheTurnLimit(
      @ForAll @Size(max = 100) List<@IntRange(min = -3, max = 3) Integer> jumpHours) {
    SessionLimits limits = SessionLimits.builder().turnTime(Duration.ofMinutes(10)).build();
    Watchdog watchdog = Watchdog.start(limits, START);
    Instant wall = START;
    Duration real = Duration.ZERO;
    Duration sinceJump = Duration.ZERO;
    for (int i = 0; watchdog.status() == Status.WATCHING; i++) {
      int jump = i < jumpHours.size() ? jumpHours.get(i) : 0;
      real = real.plus(watchdog.delay());
      sinceJump = jump == 0 ? sinceJump.plus(watchdog.delay()) : Duration.ZERO;
      wall = wall.plus(watchdog.delay()).plus(Duration.ofHours(jump));
      watchdog = watchdog.ticked(limits, Tier.IDLE, wall);
    }
    assertThat(real).isLessThanOrEqualTo(limits.turnTime());
    assertThat(watchdog.status() == Status.STALLED ? sinceJump : real)
        .isEqualTo(Duration.ofMinutes(watchdog.status() == Status.STALLED ? 2 : 10));
  }

  @Test
  void theTiersHaveTheirStatedDefaults() {
    assertThat(
            Stream.of(Tier.values())
                .map(
                    tier ->
                        SessionLimits.defaults()
                            .silence(tier)
                            .map(Duration::toSeconds)
                            .orElse(-1L)))
        .containsExactly(-1L, 30L, 600L, 600L, 120L);
  }
}
