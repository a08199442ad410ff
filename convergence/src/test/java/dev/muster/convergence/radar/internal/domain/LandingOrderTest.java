package dev.muster.convergence.radar.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarReport.BaseClash;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LandingOrderTest {
  @Test
  void theSessionWithFewestConflictsGoesLaterIfMoreCanLandWithoutIt() {
    // With a, only one of d to g can land. Without it, b, c and h all can.
    String conflicts = "ab ac bd be bf bg cd ce cf cg hd he hf hg ah de df dg ef eg fg";
    assertThat(order("abcdefgh", conflicts, List.of())).startsWith("b", "c", "h");
  }

  @Test
  void thoseThatConflictGoByTheirNumberOfHotFiles() {
    List<BaseClash> behind = List.of(new BaseClash("a", List.of("x", "y", "z"), Map.of()));
    assertThat(order("abcde", "bc bd ce be", behind)).hasSize(5).endsWith("a", "b");
  }

  @Test
  void aSoftCollisionHoldsNobodyBack() {
    assertThat(
            LandingOrder.of(
                List.of("a", "b", "c"), List.of(pair("ab", CollisionSeverity.SOFT)), List.of()))
        .containsExactly("a", "b", "c");
  }

  private static List<String> order(String sessions, String conflicts, List<BaseClash> behind) {
    return LandingOrder.of(
        sessions.chars().mapToObj(Character::toString).toList(),
        Stream.of(conflicts.split(" ", -1)).map(two -> pair(two, CollisionSeverity.HOT)).toList(),
        behind);
  }

  private static Collision pair(String two, CollisionSeverity severity) {
    List<Overlap> files = List.of(Overlap.of("f", severity, Overlap.CONTENT));
    return new Collision(
        two.substring(0, 1), two.substring(1), files, "", Instant.EPOCH, Instant.EPOCH);
  }
}
