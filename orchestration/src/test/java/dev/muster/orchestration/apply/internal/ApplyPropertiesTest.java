package dev.muster.orchestration.apply.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindResult.Outcome;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyResult;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;

class ApplyPropertiesTest {
  private static final List<String> FILES = List.of("a", "b");

  /** A change, a deletion or an insertion at one of a file's 20 lines. */
  record LineEdit(String file, int line, char kind) {}

  @Provide
  Arbitrary<List<LineEdit>> edits() {
    return Combinators.combine(
            Arbitraries.of(FILES),
            Arbitraries.of(IntStream.rangeClosed(1, 20).boxed().toList()),
            Arbitraries.of('c', 'd', 'a'))
        .as(LineEdit::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(4);
  }

  /** No two new lines are alike, so that every diff algorithm finds the same edits. */
  private static String script(List<LineEdit> edits, String who) {
    StringBuilder script = new StringBuilder(":");
    for (int i = 0; i < edits.size(); i++) {
      LineEdit edit = edits.get(i);
      String text = edit.kind() == 'd' ? "" : who + i;
      script.append("; sed -i " + edit.line() + edit.kind() + text + " " + edit.file());
    }
    return script.toString();
  }

  @Property(tries = 4, seed = "20", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void mergesAsGitMergeFileDoesAndIsTakenBackByteForByte(
      @ForAll("edits") List<LineEdit> teams,
      @ForAll("edits") List<LineEdit> users,
      @ForAll("kept") String kept,
      @ForAll boolean crlf) {
    apply(teams, users, kept, crlf);
  }

  @Tag("sweep")
  @Property(tries = 25, seed = "20", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void mergesAsGitMergeFileDoesAndIsTakenBackByteForByteAtLength(
      @ForAll("edits") List<LineEdit> teams,
      @ForAll("edits") List<LineEdit> users,
      @ForAll("kept") String kept,
      @ForAll boolean crlf) {
    Statistics.collect(apply(teams, users, kept, crlf));
    Statistics.coverage(
        seen -> {
          seen.check(Outcome.APPLIED).count(n -> n >= 10);
          seen.check(Outcome.CONFLICT).count(n -> n >= 3);
        });
  }

  private static Outcome apply(
      List<LineEdit> teams, List<LineEdit> users, String kept, boolean crlf) {
    String first = crlf ? "sed -i 's/$/\\r/' a; printf 'caf\\351' >> b" : ":";
    try (TempFolder temp = TempFolder.in(TempFolder.systemFolder(), "muster-test-");
        TwoCheckouts both =
            new TwoCheckouts(temp.path(), first + "; mkdir ../base; cp a b ../base")) {
      both.team(script(teams, "team"));
      both.user.shell(script(users, "user") + "; " + kept);
      both.user.shell(
          ": > ../conflicts; for f in a b; do git merge-file -p $f ../base/$f ../team/$f"
              + " > ../$f.merged || echo $f >> ../conflicts; done");
      List<String> conflicts = both.user.read("../conflicts").lines().toList();
      Map<String, String> before = both.everything();

      ApplyResult result = both.apply(ApplyOptions.builder());

      assertThat(result.plan().conflicts()).isEqualTo(conflicts);
      assertThat(result.outcome())
          .isEqualTo(conflicts.isEmpty() ? Outcome.APPLIED : Outcome.CONFLICT);
      if (conflicts.isEmpty()) {
        both.user.shell("cmp a ../a.merged; cmp b ../b.merged");
        result.saved().ifPresent(saved -> both.takeBack(result));
      }
      assertThat(both.everything()).isEqualTo(before);
      return result.outcome();
    }
  }

  @Provide
  Arbitrary<String> kept() {
    return Arbitraries.of(":", "git add a", "git commit -q --allow-empty -am Mine");
  }
}
