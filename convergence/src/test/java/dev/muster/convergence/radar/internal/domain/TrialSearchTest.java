package dev.muster.convergence.radar.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.core.machine.internal.Immutable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class TrialSearchTest {
  private final List<List<String>> checked = new ArrayList<>();

  @Test
  void worktreesThatGetAlongCostOneCheck() {
    assertThat(search(20, merge -> false).values())
        .hasSize(190)
        .containsOnly(PairVerdict.of(List.of()));
    assertThat(checked).hasSize(1);
  }

  @Test
  void anyBadPairAmongTwentyIsFoundInSixteenChecksAndAllOthersAreCleared() {
    for (SessionPair bad : SessionPair.among(names(20))) {
      Map<SessionPair, PairVerdict> verdicts =
          search(20, merge -> merge.containsAll(List.of(bad.a(), bad.b())));
      assertThat(hot(verdicts)).containsExactly(bad);
      assertThat(verdicts.values()).hasSize(190).allMatch(verdict -> verdict.unknown().isEmpty());
      assertThat(checked).as(bad.toString()).hasSizeLessThanOrEqualTo(16);
    }
  }

  @Test
  void threeThatFailOnlyTogetherAreBlamedTogether() {
    List<String> three = List.of("w01", "w04", "w06");
    Map<SessionPair, PairVerdict> verdicts = search(8, merge -> merge.containsAll(three));
    assertThat(hot(verdicts)).isEqualTo(SessionPair.among(three));
    assertThat(verdicts.get(new SessionPair("w01", "w06")).files().get(0).check())
        .contains(new FailedCheck(three, "boom"));
  }

  @Test
  void whenEveryOneFailsAloneNobodyIsBlamedAndTheCostIsLinear() {
    assertThat(search(20, merge -> true).values())
        .hasSize(190)
        .allMatch(
            verdict ->
                verdict.files().isEmpty() && verdict.unknown().orElseThrow().contains("by itself"));
    assertThat(checked).hasSizeLessThan(40);
  }

  @Test
  void aCheckThatFailsOnceOrEveryFewRunsIsUnknownForAll() {
    for (int worktrees : List.of(2, 3, 4, 20)) {
      for (int period : List.of(2, 3, 4, 1000)) {
        Map<SessionPair, PairVerdict> verdicts =
            search(worktrees, merge -> checked.size() % period == 1);
        assertThat(verdicts.values())
            .as(worktrees + " " + period)
            .containsOnly(PairVerdict.unknown(TrialSearch.FLAKY));
      }
    }
  }

  @Test
  void twoThatGitCannotMergeAreEachTriedWithTheRest() {
    SessionPair conflict = new SessionPair("w00", "w01");
    List<SessionPair> wanted = Immutable.without(SessionPair.among(names(6)), conflict::equals);
    Map<SessionPair, PairVerdict> verdicts =
        TrialSearch.verdicts(
            names(6), wanted, pair -> !pair.equals(conflict), checker(merge -> false));
    assertThat(verdicts.keySet()).containsExactlyElementsOf(wanted);
    assertThat(checked).hasSize(2).noneMatch(merge -> merge.containsAll(List.of("w00", "w01")));
  }

  @Property(tries = 200, seed = "22")
  void everyPairGetsTheVerdictThatTryingItAloneWouldGive(
      @ForAll @Size(max = 3) List<@Size(min = 1, max = 2) Set<@IntRange(max = 7) Integer>> faults) {
    Predicate<List<String>> fails =
        merge ->
            faults.stream()
                .anyMatch(fault -> fault.stream().map(names(8)::get).allMatch(merge::contains));
    Map<SessionPair, PairVerdict> verdicts = search(8, fails);
    for (SessionPair pair : SessionPair.among(names(8))) {
      boolean alone = fails.test(List.of(pair.a())) || fails.test(List.of(pair.b()));
      assertThat(verdicts.get(pair).unknown().isPresent()).isEqualTo(alone);
      assertThat(hot(verdicts).contains(pair))
          .isEqualTo(!alone && fails.test(List.of(pair.a(), pair.b())));
    }
  }

  private Map<SessionPair, PairVerdict> search(int worktrees, Predicate<List<String>> fails) {
    checked.clear();
    return TrialSearch.verdicts(
        names(worktrees), SessionPair.among(names(worktrees)), pair -> true, checker(fails));
  }

  private TrialSearch.Checker checker(Predicate<List<String>> fails) {
    return (merge, run) -> {
      checked.add(merge);
      return fails.test(merge) ? TrialVerdict.failed("boom") : TrialVerdict.passed();
    };
  }

  private static List<SessionPair> hot(Map<SessionPair, PairVerdict> verdicts) {
    return verdicts.keySet().stream()
        .filter(pair -> !verdicts.get(pair).files().isEmpty())
        .toList();
  }

  private static List<String> names(int count) {
    return IntStream.range(0, count).mapToObj(i -> (i < 10 ? "w0" : "w") + i).toList();
  }
}
