package dev.muster.convergence.radar.internal.domain;

import static dev.muster.convergence.collision.domain.CollisionSeverity.HOT;
import static dev.muster.convergence.collision.domain.CollisionSeverity.SOFT;
import static dev.muster.convergence.collision.domain.CollisionSeverity.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.domain.RadarReport.Unknown;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which scans are stored, who is nudged, and what a report admits to not knowing. */
class RadarMachineTest {
  private static final Changes IDLE = Changes.of("base", List.of());
  private static final Overlap F = Overlap.of("f", HOT, Overlap.CONTENT);
  private static final Overlap G = Overlap.of("g", HOT, Overlap.CONTENT);
  private static final Overlap SOFT_FILE = Overlap.of("m", SOFT, Overlap.CONTENT);

  private RadarMachine machine = new RadarMachine(false);
  private RadarMachine.State state =
      new RadarMachine.State(StoredRadarState.NONE, ScanResult.EMPTY);
  private Instant now = Instant.EPOCH;
  private Optional<Nudge> reply;

  @Test
  void aCollisionIsStoredWhenItComesChangesAndGoes() {
    assertThat(scan()).isEmpty();
    assertThat(scan(F)).containsExactly("CollisionFound");
    Instant found = now;
    assertThat(scan(F)).isEmpty();
    assertThat(scan(F, G)).containsExactly("CollisionChanged");
    assertThat(collision().firstSeenAt()).isEqualTo(found);
    assertThat(collision().updatedAt()).isEqualTo(now);
    assertThat(scan()).containsExactly("CollisionResolved");
  }

  @Test
  void onlyANewClashNudgesAgain() {
    scan(F, G);
    assertThat(machine.needsNudge(state, "cy")).isFalse();
    nudge("ann");
    scan(F);
    scan(F, G);
    assertThat(machine.needsNudge(state, "ann")).isFalse();
    assertThat(offer("ann")).isEmpty();
    assertThat(machine.needsNudge(state, "bob")).isTrue();

    scan(F, Overlap.of("h", HOT, Overlap.BINARY));
    assertThat(machine.needsNudge(state, "ann")).isTrue();
  }

  @Test
  void aClashThatReturnsAfterThePairTurnedSoftNudgesAgain() {
    scan(F, SOFT_FILE);
    assertThat(nudge("ann").collisions().get(0).files()).containsExactly(F);
    scan(SOFT_FILE);
    assertThat(machine.needsNudge(state, "ann")).isFalse();
    scan(F, SOFT_FILE);
    assertThat(machine.needsNudge(state, "ann")).isTrue();
  }

  @Test
  void softFilesNudgeOnRequestAndTurningSoftDoesNotRepeatThem() {
    machine = new RadarMachine(true);
    scan(F, SOFT_FILE);
    assertThat(nudge("ann").collisions().get(0).files()).containsExactly(F, SOFT_FILE);
    scan(SOFT_FILE);
    assertThat(machine.needsNudge(state, "ann")).isFalse();
    assertThat(machine.needsNudge(state, "bob")).isTrue();
  }

  @Test
  void aNudgeIsOfferedAgainUnchangedUntilItsOwnEndIsHeard() {
    scan(F);
    offer("ann");
    Nudge raised = reply.orElseThrow();
    assertThat(submit(new RadarMachine.NudgeEnded("ann", "another", Optional.empty()))).isEmpty();
    assertThat(machine.needsNudge(state, "ann")).isTrue();
    assertThat(offer("ann")).isEmpty();
    assertThat(reply).contains(raised);

    var failure = new RadarMachine.NudgeEnded("ann", raised.id(), Optional.of("no line"));
    assertThat(submit(failure)).containsExactly("NudgeAbandoned");
    assertThat(submit(failure)).isEmpty();
    assertThat(machine.needsNudge(state, "ann")).isFalse();
  }

  @Test
  void aWaitingNudgeThatIsOutOfDateIsReplacedAndCountsAsUntold() {
    scan(F);
    offer("ann");
    scan(G);
    assertThat(offer("ann")).containsExactly("NudgeWithdrawn", "NudgeRaised");
    scan(F);
    assertThat(offer("ann")).containsExactly("NudgeWithdrawn", "NudgeRaised");
    scan();
    scan(F);
    assertThat(offer("ann")).containsExactly("NudgeWithdrawn", "NudgeRaised");
    scan();
    assertThat(offer("ann")).containsExactly("NudgeWithdrawn");
  }

  @Test
  void aSessionThatLeavesTakesItsCollisionsAndItsNudgeAlong() {
    scan(F);
    offer("ann");
    offer("bob");
    assertThat(submit(new RadarMachine.Scanned(alone(), Set.of("bob"), false)))
        .containsExactly("CollisionResolved", "NudgeWithdrawn");
    assertThat(state.stored().pending()).containsOnlyKeys("ann");
  }

  @Test
  void aSessionThatIsMissingHasLeftOnlyIfTheScanWasExhaustive() {
    scan(F);
    assertThat(submit(new RadarMachine.Scanned(alone(), Set.of(), false))).isEmpty();
    assertThat(state.report().unknown())
        .containsExactly(new Unknown(List.of("ann", "bob"), "bob is not being watched"));
    assertThat(state.report().landingOrder()).containsExactly("ann");
    assertThat(submit(new RadarMachine.Scanned(alone(), Set.of(), true)))
        .containsExactly("CollisionResolved");
  }

  @Test
  void aSessionThatCannotBeReadKeepsItsCollisionUnconfirmedAndLandsLast() {
    scan(F);
    assertThat(state.report().isConfirmed(collision())).isTrue();
    ScanResult scan =
        new ScanResult(
            Map.of("bob", IDLE), Map.of("ann", "it is gone"), Map.of(), Map.of(), Map.of());

    assertThat(submit(new RadarMachine.Scanned(scan, Set.of(), true))).isEmpty();
    assertThat(collision().files()).containsExactly(F);
    assertThat(state.report().isConfirmed(collision())).isFalse();
    assertThat(state.report().unknown())
        .containsExactly(new Unknown(List.of("ann", "bob"), "ann: it is gone"));
    assertThat(state.report().landingOrder()).containsExactly("bob", "ann");
    assertThat(machine.needsNudge(state, "bob")).isFalse();
  }

  @Test
  void anIncompleteScanAddsWhatItSawAndRulesOutNothing() {
    scan(F);
    scan(Overlap.of("f", UNKNOWN, Overlap.CONTENT), SOFT_FILE);

    assertThat(collision().files()).containsExactly(F, SOFT_FILE);
    assertThat(state.report().isConfirmed(collision())).isFalse();
    assertThat(state.report().unknown()).hasSize(1);
    assertThat(state.report().toString()).contains("the changes to f cannot be compared");
  }

  @Test
  void aLoneSessionThatCannotBeReadIsUnknown() {
    ScanResult scan =
        new ScanResult(Map.of(), Map.of("ann", "it is gone"), Map.of(), Map.of(), Map.of());
    submit(new RadarMachine.Scanned(scan, Set.of(), true));
    assertThat(state.report().unknown())
        .containsExactly(new Unknown(List.of("ann"), "ann: it is gone"));
  }

  @Test
  void aRadarThatCannotScanKnowsNothingButWhatIsStored() {
    scan(F);
    RadarReport unknown = state.unknownReport("no git");

    assertThat(unknown.collisions()).hasSize(1).noneMatch(unknown::isConfirmed);
    assertThat(unknown.unknown())
        .containsExactly(
            new Unknown(List.of(), "no git"), new Unknown(List.of("ann", "bob"), "no git"));
    assertThatIllegalStateException().isThrownBy(() -> unknown.whoElseChanged("ann", "f"));
  }

  private static ScanResult alone() {
    return new ScanResult(Map.of("ann", IDLE), Map.of(), Map.of(), Map.of(), Map.of());
  }

  private Collision collision() {
    return state.report().collisions().get(0);
  }

  private List<String> scan(Overlap... files) {
    Map<SessionPair, PairVerdict> verdicts =
        Map.of(new SessionPair("ann", "bob"), PairVerdict.of(List.of(files)));
    ScanResult scan =
        new ScanResult(Map.of("ann", IDLE, "bob", IDLE), Map.of(), verdicts, Map.of(), Map.of());
    return submit(new RadarMachine.Scanned(scan, Set.of(), true));
  }

  private List<String> offer(String session) {
    return submit(new RadarMachine.OfferNudge(session, "n" + now.getEpochSecond()));
  }

  private Nudge nudge(String session) {
    assertThat(offer(session)).containsExactly("NudgeRaised");
    Nudge nudge = reply.orElseThrow();
    assertThat(submit(new RadarMachine.NudgeEnded(session, nudge.id(), Optional.empty())))
        .containsExactly("NudgeDelivered");
    return nudge;
  }

  private List<String> submit(RadarMachine.Input input) {
    now = now.plusSeconds(1);
    var step = machine.next(state, input, now);
    state = step.state();
    reply = step.effects().get(0).nudge();
    return step.events().stream().map(event -> event.getClass().getSimpleName()).toList();
  }
}
