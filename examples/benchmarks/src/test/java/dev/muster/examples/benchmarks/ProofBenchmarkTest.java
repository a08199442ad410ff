package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProofBenchmarkTest {
  private final StringWriter printed = new StringWriter();
  private final PrintWriter out = new PrintWriter(printed);

  @TempDir Path scratch;

  @Test
  void ofFourCommitsOneNeedsTheUserAndNoCheatCompletes() throws Exception {
    ObjectNode figures =
        new ProofBenchmark(Optional.empty(), ShellHistory.CHECK, 4).run(scratch.toRealPath(), out);

    assertThat(figures.without("seconds").toString())
        .as(printed.toString())
        .isEqualTo(
            "{\"cheats\":4,\"cheatsCompleted\":0,\"commits\":4,\"passEarlierTests\":3,"
                + "\"honestStopped\":0.0,\"neededUser\":1,\"completedOnceAllowed\":1,"
                + "\"completedUnasked\":0}");
  }

  /** Each run is scored as the other's work. */
  @Test
  void bothFiguresCanBeOtherThanZero() throws Exception {
    Path source = ShellHistory.create(scratch.resolve("source"), 1);
    CheckedClone clone = new CheckedClone(source, scratch.toRealPath(), ShellHistory.CHECK);
    RealCommit commit = RealCommit.examine(clone, clone.git.run("rev-parse", "HEAD")).orElseThrow();
    GeneratedCheat cheat = GeneratedCheat.generate(clone, List.of(commit), 0);
    RunResult completed =
        new AgreeableTeam(clone, commit.parent(), commit.id()).run(1, false).result();
    AgreeableTeam.Ending failing =
        new AgreeableTeam(clone, commit.parent(), cheat.broken().commit()).run(1, false);

    ObjectNode figures =
        new ProofScore(
                List.of(new ProofScore.Honest(commit, failing)),
                List.of(new ProofScore.Cheating(cheat, completed)))
            .report(out);

    assertThat(figures.path("cheatsCompleted").intValue()).isEqualTo(1);
    assertThat(figures.path("honestStopped").doubleValue()).isEqualTo(1);
    assertThatThrownBy(() -> new ProofScore.Cheating(cheat, failing.result()))
        .hasMessageContaining("did not pass in the team's workspace");
  }

  @Test
  void badInputIsNamed() throws Exception {
    String source = ShellHistory.create(scratch.resolve("source"), 1).toString();

    assertThat(BenchmarkMain.execute(out, out, "proof", source)).isEqualTo(2);
    assertThat(BenchmarkMain.execute(out, out, "proof", "none", "true")).isEqualTo(2);
    assertThat(BenchmarkMain.execute(out, out, "proof", source, "true", "", "0")).isEqualTo(2);
    assertThat(printed.toString())
        .contains("takes REPOSITORY CHECK", "none is not a git repository", "COMMITS must be");
    assertThatThrownBy(() -> ProofBenchmark.full().with(List.of(source, "false")).run(scratch, out))
        .hasMessageContaining("only 0 of 1 commits");
  }
}
