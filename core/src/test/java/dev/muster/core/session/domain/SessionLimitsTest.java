package dev.muster.core.session.domain;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.session.domain.Watchdog.Tier;
import org.junit.jupiter.api.Test;

class SessionLimitsTest {
  @Test
  void eachSettingReachesItsOwnLimit() {
    SessionLimits limits =
        SessionLimits.builder()
            .patient(ofSeconds(1))
            .afterRestart(ofSeconds(2))
            .permission(ofSeconds(3))
            .open(ofSeconds(4))
            .cancelGrace(ofSeconds(5))
            .hook(ofSeconds(6))
            .summary(ofSeconds(7))
            .turnTime(ofSeconds(8))
            .retries(9, ofSeconds(10))
            .loopRounds(11)
            .build();

    assertThat(limits.silence(Tier.PATIENT)).contains(ofSeconds(1));
    assertThat(limits.silence(Tier.RESTARTED)).contains(ofSeconds(2));
    assertThat(limits.permission()).hasSeconds(3);
    assertThat(limits.open()).hasSeconds(4);
    assertThat(limits.cancelGrace()).hasSeconds(5);
    assertThat(limits.hook()).hasSeconds(6);
    assertThat(limits.summary()).hasSeconds(7);
    assertThat(limits.turnTime()).hasSeconds(8);
    assertThat(limits.retries()).isEqualTo(9);
    assertThat(limits.backoff()).hasSeconds(10);
    assertThat(limits.loopRounds()).isEqualTo(11);
  }

  @Test
  void anIdleLimitHoldsForMembersTooUnlessTheyHaveTheirOwn() {
    assertThat(SessionLimits.defaults().silence(Tier.PATIENT)).contains(ofMinutes(10));
    assertThat(SessionLimits.builder().idle(ofSeconds(3)).build().silence(Tier.PATIENT))
        .contains(ofSeconds(3));
    assertThat(
            SessionLimits.builder()
                .patient(ofSeconds(9))
                .idle(ofSeconds(3))
                .build()
                .silence(Tier.PATIENT))
        .contains(ofSeconds(9));
  }
}
