package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** However a severe finding is worded, dressed and followed, a panel does not approve. */
class ObjectionPropertiesTest {
  private static final Script CLEAN = Script.says("NO_FINDINGS");

  /** Every problem names this function, so that its words can be looked for. */
  private static final String NAME = "run_query";

  @Property(tries = 1500, seed = "17")
  void aSavedAnswerNeverApproves(@ForAll("answers") String answer) {
    check(
        ReviewAggregator.builder()
            .quorum(1)
            .build()
            .aggregate(List.of(ReviewerResult.of("ann", answer), ReviewerResult.of("ben", "[]"))));
  }

  @Property(tries = 300, seed = "17")
  void aLiveReviewerNeverApproves(
      @ForAll("answers") String answer,
      @ForAll("endings") Function<Script, Script> ending,
      @ForAll("secondTurns") Script second) {
    VirtualScheduler time = new VirtualScheduler();
    ReviewOptions options =
        ReviewOptions.builder()
            .reviewer(
                Reviewer.of(
                    "ann", ScriptedAgent.of(ending.apply(Script.says(answer)), second, CLEAN)))
            .reviewer(Reviewer.of("ben", ScriptedAgent.of(CLEAN)))
            .quorum(1)
            .build();
    try (ReviewPanel panel =
        ReviewPanel.builder().scheduler(time).executor(time).noCheckouts().build()) {
      check(panel.start(Change.diff(Path.of("."), SampleDiffs.APP), options).await());
    }
  }

  private static void check(ReviewReport report) {
    ReviewerResult ann = report.reviewers().get(0);
    assertThat(report.reviewers().get(1).unread()).isEmpty();
    assertThat(report.okCount()).isPositive();
    assertThat(report.verdict()).isNotEqualTo(Verdict.APPROVE);
    assertThat(ann.remarks() + " " + ann.unread()).contains(NAME);
  }

  @Provide
  Arbitrary<String> answers() {
    Arbitrary<String> finding =
        Combinators.combine(
                Arbitraries.of(
                    "%s|src/app.py:6|%s|Bind it|security",
                    "%s|src/app.py:6|%s",
                    "1. `%s|src/app.py:6|%s|Bind it|security`",
                    "- **%s** `src/app.py:6`: %s",
                    "[%s] %s — src/app.py:6",
                    "%s: %s (src/app.py, 6)",
                    "> %s - src/app.py#L6 - %s",
                    "### Query (%s)\n\n**Location:** `src/app.py:6`\n\n%s",
                    "## %s\n\n- %s src/app.py:6",
                    "Severity: %s\nFile: src/app.py:6\nProblem: %s",
                    "| Level | File | Line | Issue |\n|---|---|---|---|\n| %s | src/app.py | 6 | %s |",
                    "| Stufe | Ort | Text |\n|---|---|---|\n| %s | src/app.py:6 | %s |",
                    "[{\"severity\": \"%s\", \"file\": \"src/app.py\", \"line\": 6, \"problem\": \"%s\"}]",
                    "```json\n[{\"severity\": \"%s\", \"problem\": \"%s\"\n```",
                    "{\"findings\": [{\"title\": \"[%s] Query\", \"body\": \"%s\"}]}",
                    "{\"findings\": [], \"note\": \"%s: src/app.py:6 %s\"}"),
                Arbitraries.of("CRITICAL", "High", "P0", "P1", "KRITISCH", "Élevée", "严重", "重大"),
                Arbitraries.of(
                    NAME + " joins the name to the SQL.",
                    NAME + " hängt den Namen an die Abfrage.",
                    NAME + " concatène le nom à la requête.",
                    NAME + " подставляет имя в запрос.",
                    NAME + " が名前を SQL に連結します。",
                    NAME + " 把名字拼进了查询。",
                    NAME + " يضيف الاسم إلى الاستعلام."))
            .as((form, severity, problem) -> form.formatted(severity, problem));
    Arbitrary<List<String>> around =
        Arbitraries.of(
                "NO_FINDINGS",
                "[]",
                "{\"findings\": []}",
                "LOW|src/app.py:15|Typo|Mend it|docs",
                "MEDIUM|src/app.py:6|The name is odd|Rename it|design",
                "- **Low** `src/app.py:15`: a typo",
                "### Typo (Low)\n\n`src/app.py:15` has one.",
                "## Minor",
                "## Review",
                "---",
                "```",
                "<think>All is well.</think>",
                "FILES_READ: src/app.py",
                "I reviewed the diff and found no problems.",
                "Otherwise it looks good.",
                "Ich habe die Änderung geprüft.",
                "Voici mes remarques :",
                "Todo está bien.",
                "変更を確認しました。",
                "Değişikliği inceledim.")
            .list()
            .ofMaxSize(3);
    return Combinators.combine(around, finding, around, Arbitraries.of("\n", "\n\n", "\r\n"))
        .as(
            (before, text, after, gap) ->
                String.join(gap, String.join(gap, before), text, String.join(gap, after)));
  }

  @Provide
  Arbitrary<Function<Script, Script>> endings() {
    return Arbitraries.of(
        script -> script,
        script -> script.say("\nNO_FINDINGS"),
        script -> script.say("\nREVIEW_INCOMPLETE: out of time"),
        script -> script.fail("no credit"),
        script -> script.die("killed"),
        script -> script.emit(new AgentEvent.Failed("overloaded", true)),
        script -> script.stop(StopReason.LIMIT),
        Script::hang);
  }

  @Provide
  Arbitrary<Script> secondTurns() {
    return Arbitraries.of(
        CLEAN,
        Script.says("LOW|src/app.py:15|Typo|Mend it|docs"),
        Script.says("As I said."),
        Script.empty(),
        Script.empty().fail("no credit"),
        Script.empty().hang());
  }
}
