package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.MusterException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding the base, and telling its changes from the sessions'. */
class BaseCasesTest extends RadarFixture {
  @Test
  void theBaseMayBeCalledDevelop() {
    main.git("checkout", "-q", "-b", "develop");
    main.edit("f.txt", 1, "on develop").commit();
    main.worktree("a");
    main.worktree("b");
    assertThat(found()).isEmpty();
    assertThat(describe(scanOnce(builder(main).base("main")))).isEmpty();
    main.edit("f.txt", 1, "again").commit();
    new TestWorktree(folder.resolve("a")).edit("f.txt", 1, "a");
    assertThat(found()).containsExactly("a against the base [f.txt]");
  }

  @Test
  void theRemotesDefaultBranchComesBeforeTheMainWorktrees() {
    TestWorktree clone = main.cloneTo("clone");
    clone.git("checkout", "-q", "-b", "feature");
    clone.edit("f.txt", 5, "feature").commit();
    clone.worktree("a", "origin/main").edit("f.txt", 5, "a");
    assertThat(describe(scanOnce(builder(clone)))).containsExactly("a clone hot content f.txt [5]");
  }

  @ParameterizedTest
  @CsvSource({"true,false", "false,true", "true,true"})
  void idleWorktreesShowNothingWhereverTheLocalBaseStands(boolean ahead, boolean behind) {
    TestWorktree clone = main.cloneTo("clone");
    if (ahead) {
      clone.edit("f.txt", 5, "local").commit();
    }
    if (behind) {
      main.edit("f.txt", 5, "remote").commit();
      clone.git("fetch", "-q");
    }
    clone.worktree("a", "main").write("own.txt", "a");
    clone.worktree("b", "main");
    clone.worktree("c", "origin/main").write("other.txt", "c");
    clone.worktree("d", "origin/main");
    assertThat(describe(scanOnce(builder(clone)))).isEmpty();
    assertThat(describe(scanOnce(builder(clone).base("main")))).isEmpty();
    assertThat(describe(scanOnce(builder(clone).base("origin/main")))).isEmpty();
  }

  @Test
  void aClashWithTheBaseIsNotBlamedOnWhoeverMergedIt() {
    main.worktree("a").edit("f.txt", 20, "a").edit("src/g.txt", 1, "a");
    TestWorktree b = main.worktree("b").edit("src/g.txt", 30, "b").commit();
    main.edit("f.txt", 20, "base").commit();
    b.git("merge", "-q", "--no-edit", "main");
    assertThat(found())
        .containsExactly("a b soft content src/g.txt [1, 30]", "a against the base [f.txt]");
  }

  @Test
  void linesAreThoseOfTheBaseThatBothShare() {
    main.worktree("a").edit("f.txt", 20, "a");
    main.prepend("f.txt", 5).commit();
    TestWorktree b = main.worktree("b").edit("f.txt", 25, "b");
    assertThat(found()).containsExactly("a b hot content f.txt [20]");
    b.edit("f.txt", 25, "f line 20").edit("f.txt", 20, "b");
    assertThat(found()).singleElement().asString().startsWith("a b soft content f.txt");
  }

  @Test
  void aFileThatTheBaseMovedIsStillOneFile() {
    main.worktree("a").edit("f.txt", 20, "a");
    main.move("f.txt", "moved.txt").commit();
    main.worktree("b").edit("moved.txt", 20, "b");
    assertThat(found()).containsExactly("a b hot content moved.txt");
  }

  @Test
  void workThatOneInheritedFromTheOtherIsNoCollision() {
    TestWorktree a = main.worktree("a").edit("f.txt", 20, "a").commit();
    TestWorktree b = main.worktree("b", "a").edit("f.txt", 20, "b improves on a");
    assertThat(found()).isEmpty();
    a.edit("f.txt", 20, "a goes on");
    b.commit();
    assertThat(found()).containsExactly("a b hot content f.txt [20]");
  }

  @Test
  void aMergeOfTheBaseThatIsUnderWayIsNotTheSessionsWork() {
    TestWorktree a = main.worktree("a").write("own", "a").commit();
    main.edit("f.txt", 20, "base").commit();
    main.worktree("b").edit("f.txt", 20, "b");
    a.git("merge", "-q", "--no-commit", "main");
    assertThat(found()).isEmpty();
  }

  @Test
  void aPollNoticesThatTheBaseHasMoved() {
    main.worktree("a").edit("f.txt", 20, "a");
    TestWorktree elsewhere = main.worktree("elsewhere").edit("f.txt", 20, "landed").commit();
    main.git("branch", "target");
    Radar radar = start(builder(main).base("target"));
    radar.watch("a", folder.resolve("a"));
    assertThat(describe(scan(radar))).isEmpty();
    elsewhere.git("branch", "-f", "target", "HEAD");
    main.git("pack-refs", "--all");
    time.advance(Duration.ofSeconds(2));
    assertThat(describe(radar.report())).containsExactly("a against the base [f.txt]");
  }

  @Test
  void shallowHistoryLeavesTheOtherPairsAnswered() {
    main.worktree("old").edit("f.txt", 1, "old").commit();
    main.edit("f.txt", 9, "newer").commit();
    TestWorktree clone = main.cloneTo("shallow/clone", "--depth=1", "--no-single-branch");
    clone.worktree("a").edit("f.txt", 20, "a");
    clone.worktree("b").edit("f.txt", 20, "b");
    clone.worktree("c", "origin/old");
    RadarReport report = scanOnce(builder(clone));
    assertThat(describe(report))
        .containsExactly(
            "a b hot content f.txt [20]", "unknown [a, c]", "unknown [b, c]", "unknown [c, clone]");
    assertThat(report.unknown().get(0).reason())
        .contains("c: it has no commit in common with the base", "shallow");
    assertThat(report.landingOrder()).endsWith("c");
  }

  @Test
  void aBareRepositorysWorktreesAreFound() {
    TestWorktree bare = main.cloneTo("bare.git", "--bare");
    bare.worktree("a").edit("f.txt", 2, "a");
    TestWorktree b = bare.worktree("b").edit("f.txt", 2, "b");
    assertThat(scanOnce(builder(bare)).sessions()).containsExactly("a", "b");
    assertThat(describe(scanOnce(builder(b)))).containsExactly("a b hot content f.txt [2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nowhere", "", "--all", "main:f.txt", "a\0b", "^main"})
  void anUnknownBaseIsNamed(String base) {
    assertThatThrownBy(() -> builder(main).base(base).build())
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("is no branch, tag or commit");
  }

  @Test
  void whatIsNoRepositoryOrHasNoCommitIsRefused() {
    TestWorktree plain = new TestWorktree(folder.resolve("plain"));
    assertThatThrownBy(() -> builder(plain).build()).hasMessageContaining("is not a folder");
    plain.write("f", "");
    assertThatThrownBy(() -> builder(plain).build())
        .hasMessageContaining("is not a git repository");
    plain.git("init", "-q", "-b", "trunk");
    assertThatThrownBy(() -> builder(plain).build())
        .hasMessageContaining("the base 'trunk' has no commit");
  }

  @Test
  void aWorktreeHasItsFolderAndBranchAndItsClashWithTheBaseHasLines() {
    TestWorktree a = main.worktree("a").prepend("f.txt", 3).edit("f.txt", 23, "a");
    main.edit("f.txt", 20, "main").commit();
    Radar radar = radar();
    assertThat(radar.report().againstBase().get(0).lines())
        .isEqualTo(Map.of("f.txt", List.of(new LineRange(20, 20))));
    assertThat(radar.report().worktrees().get(0))
        .isEqualTo(new RadarReport.WatchedWorktree("a", a.root(), Optional.of("a")));
    a.git("checkout", "-q", "--detach");
    assertThat(scan(radar).worktrees().get(0).branch()).isEmpty();
  }
}
