package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.radar.domain.RadarReport;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The examples in the manual. */
class ManualExamplesTest extends RadarFixture {
  @Test
  void scanningOnce() {
    Path project = main.root();
    main.worktree("alice").edit("f.txt", 20, "alice");
    main.worktree("bob").edit("f.txt", 21, "bob");
    try (Radar radar = Radar.builder(project).allWorktrees().build()) {
      RadarReport report = radar.scan().join();
      Collision collision = report.collisions().get(0);
      assertThat(collision.severity()).isEqualTo(CollisionSeverity.HOT);
      assertThat(collision.files().get(0).ranges()).containsExactly(new LineRange(20, 21));
      assertThat(report.unknown()).isEmpty();
    }
  }

  @Test
  void classifyingWithNoGit() {
    Hunk ours = new Hunk(20, 1, 1, "int limit = 5;", "int limit = 10;");
    Hunk theirs = new Hunk(21, 0, 1, "", "int spare = 1;");
    PairVerdict verdict =
        CollisionClassifier.classify(
            Changes.of("v1", List.of(FileChange.edited("Pool.java", "v1", "v2", List.of(ours)))),
            Changes.of("v1", List.of(FileChange.edited("Pool.java", "v1", "v3", List.of(theirs)))));
    assertThat(verdict.files()).singleElement().matches(Overlap::isHot);
  }
}
