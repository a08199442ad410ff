package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Dropping checkpoints on request. */
class ForgetTest extends CheckpointFixture {
  private static final String MEGABYTE = "head -c 1000000 /dev/urandom > ";

  private long storeBytes() {
    return Long.parseLong(sh("cat ../store/log-* | wc -c").strip());
  }

  @Test
  void aFoldersCheckpointsGoWithTheirBytesEvenOnceItIsGone() {
    sh("echo kept > a; mkdir -p ../run/member; " + MEGABYTE + "../run/member/big");
    String kept = take();
    String gone = time.await(checkpoints.take(top.resolve("run/member"))).id();
    sh("rm -r ../run a");
    assertThat(storeBytes()).isGreaterThan(1_000_000);

    assertThat(time.await(checkpoints.forget(top.resolve("run")))).isEqualTo(1);

    assertThat(storeBytes()).isLessThan(10_000);
    assertThatThrownBy(() -> plan(gone)).hasMessageContaining("there is no checkpoint");
    rewind(kept);
    assertThat(sh("cat a")).isEqualTo("kept\n");
  }

  @Test
  void aSessionsCheckpointsGoAndItsFolderKeepsTheOthers() {
    String kept = take();
    rewind(turn(MEGABYTE + "big"));

    assertThat(time.await(checkpoints.forgetSessions(List.of(session.id())))).isEqualTo(1);

    assertThat(storeBytes()).isLessThan(10_000);
    assertThat(listed()).map(Checkpoint::id).containsExactly(kept);
    assertThat(planRedo().refusal()).isPresent();
  }

  @Test
  void nothingIsCreatedForNothingAndARunningTurnIsNotForgotten() {
    assertThat(time.await(checkpoints.forget(root))).isZero();
    assertThat(top.resolve("store")).doesNotExist();

    session().send("hang");
    time.runUntilIdle();

    assertThatThrownBy(() -> time.await(checkpoints.forget(root)))
        .hasMessageContaining("a turn is running");
  }
}
