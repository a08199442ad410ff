package dev.muster.core.session.domain;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.statistics.Statistics;

class SessionMachinePropertiesTest {
  @Provide
  Arbitrary<List<Integer>> choices() {
    return Arbitraries.integers()
        .between(0, 99_999)
        .withDistribution(RandomDistribution.uniform())
        .list()
        .ofMinSize(60)
        .ofMaxSize(300);
  }

  private static RandomSessionDriver played(PermissionPolicy policy, List<Integer> choices) {
    RandomSessionDriver driver = new RandomSessionDriver(policy);
    choices.forEach(driver::play);
    driver.settle();
    return driver;
  }

  @Property(tries = 400, seed = "21")
  void everyTurnEndsExactlyOnce(
      @ForAll PermissionPolicy policy, @ForAll("choices") List<Integer> choices) {
    RandomSessionDriver driver = played(policy, choices);
    assertThat(driver.delivered)
        .extracting(TurnResult::turn)
        .containsExactlyInAnyOrderElementsOf(driver.submitted);
    for (TurnResult result : driver.delivered) {
      List<SessionEvent> ends =
          driver.events.stream()
              .filter(
                  event ->
                      event instanceof SessionEvent.TurnEnded e && e.turn().equals(result.turn()))
              .toList();
      if (driver.state.heldTurns().contains(result.turn())) {
        assertThat(ends).isEmpty();
        assertThat(driver.state.phase()).isEqualTo(SessionState.Phase.SHUT_DOWN);
      } else if (!result.reason().equals("the session is closed")) {
        assertThat(ends)
            .containsExactly(
                new SessionEvent.TurnEnded(result.turn(), result.outcome(), result.reason()));
      }
      Statistics.collect(result.outcome());
    }
    assertThat(driver.state.phase()).isIn(SessionState.Phase.IDLE, SessionState.Phase.SHUT_DOWN);
    assertThat(driver.state.openTools()).isEmpty();
    Statistics.coverage(
        coverage ->
            Stream.of(
                    TurnOutcome.COMPLETED,
                    TurnOutcome.STALLED,
                    TurnOutcome.ABORTED,
                    TurnOutcome.TRUNCATED,
                    TurnOutcome.REFUSED,
                    TurnOutcome.FAILED)
                .forEach(outcome -> coverage.check(outcome).count(count -> count > 10)));
  }

  @Property(tries = 400, seed = "22")
  void noTextIsLostOrDoubled(
      @ForAll PermissionPolicy policy, @ForAll("choices") List<Integer> choices) {
    RandomSessionDriver driver = played(policy, choices);
    for (TurnResult result : driver.delivered) {
      String said = driver.said.getOrDefault(result.turn(), new StringBuilder()).toString();
      String stored =
          driver.events.stream()
              .map(
                  event ->
                      event instanceof SessionEvent.TextStreamed e && e.turn().equals(result.turn())
                          ? e.text()
                          : "")
              .collect(joining());
      assertThat(stored).isEqualTo(said);
      assertThat(result.text().replace("\n", "")).isEqualTo(said);
    }
  }

  @Property(tries = 200, seed = "23")
  void theStateIsTheFoldOfTheEvents(
      @ForAll PermissionPolicy policy, @ForAll("choices") List<Integer> choices) {
    RandomSessionDriver driver = new RandomSessionDriver(policy);
    choices.forEach(driver::play);
    SessionState folded = SessionState.initial();
    for (SessionEvent event : driver.events) {
      folded = folded.apply(event);
    }
    assertThat(((SessionStateValue) folded).facts())
        .isEqualTo(((SessionStateValue) driver.state).facts());
  }
}
