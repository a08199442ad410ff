package dev.muster.examples.command;

import static dev.muster.examples.command.AcpReviewer.named;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The review command on a real repository, with scripted reviewers over real ACP pipes. */
class ReviewCommandTest {
  private static final String HIGH = "HIGH|app.py:1|The input is run as code|Parse it|security";
  private static final String CLEAN = "0 end_turn NO_FINDINGS";

  @TempDir Path temporary;
  private Sandbox sandbox;
  private Path out;

  @BeforeEach
  void change() throws IOException {
    sandbox = Sandbox.in(temporary);
    out = temporary.resolve("out");
    Files.writeString(sandbox.project().resolve("app.py"), "eval(input())\n");
  }

  private Invocation review(String... arguments) {
    return Invocation.of(sandbox.arguments("review", arguments));
  }

  private static List<String> statuses(Invocation review) throws IOException {
    return review
        .json()
        .required("reviewers")
        .valueStream()
        .map(each -> each.path("name").asText() + " " + each.path("status").asText())
        .toList();
  }

  @Test
  void theReviewerOf148CallsIsNeverOkWithNoFindings() throws IOException {
    for (int file = 0; file < 40; file++) {
      Files.writeString(
          sandbox.project().resolve("f" + file + ".py"),
          ("x = " + "1".repeat(95) + "\n").repeat(300));
    }

    Invocation review =
        review(
            "--json",
            "--out",
            out.toString(),
            "--reviewer",
            named("stopped", "148 max_turn_requests Let me look at one more"),
            "--reviewer",
            named("tireless", "148 end_turn NO_FINDINGS"),
            "--reviewer",
            named("mute", "148 hang Still reading", "0 end_turn "));

    assertThat(statuses(review))
        .containsExactly("mute aborted", "stopped aborted", "tireless aborted");
    assertThat(review.json().required("reviewers").findValuesAsText("reason"))
        .allMatch(reason -> reason.contains("cap of 20 tool calls"));
    assertThat(review.exit()).isEqualTo(3);
    assertThat(review.field("verdict")).isEqualTo("incomplete");
    assertThat(review.json().required("okCount").asInt()).isZero();
    assertThat(review.json().required("unreviewed")).hasSize(41);
    assertThat(review.err())
        .contains("a large diff", "tireless: tool call 20 of at most 20")
        .doesNotContain("tool call 21");
    assertThat(out.resolve("set-aside/tireless.txt")).exists();
  }

  @Test
  void givesTheMergedFindingsAndLeavesNoneOfThemForAReviewThatFails() throws IOException {
    Invocation first =
        review(
            "--json",
            "--base",
            "main",
            "--out",
            out.toString(),
            "--serial",
            "ann",
            "--serial",
            "ben",
            "--reviewer",
            named("ann", "2 end_turn " + HIGH),
            "--reviewer",
            named(
                "ben",
                "0 end_turn It runs the input.",
                "0 end_turn low|./app.py:1|User input is run as code by eval|Parse it|security"),
            "--reviewer",
            "cy=no-such-program acp");

    assertThat(first.exit()).as(first.err()).isEqualTo(1);
    assertThat(statuses(first)).containsExactly("ann ok", "ben ok", "cy failed");
    assertThat(first.json().required("partial").asBoolean()).isTrue();
    assertThat(first.json().required("excluded")).isEmpty();
    JsonNode finding = first.json().required("findings").required(0);
    assertThat(
            Stream.of("severity", "file", "line", "problem", "fix", "anchored")
                .map(field -> finding.required(field).asText()))
        .containsExactly("HIGH", "app.py", "1", "The input is run as code", "Parse it", "true");
    assertThat(finding.required("sources").findValuesAsText("reviewer"))
        .containsExactly("ann", "ben");
    assertThat(first.err())
        .containsSubsequence(
            "ann: started", "ann: ok, 1 finding", "ben: started", "ben: asked again");
    assertThat(sandbox.git("status", "--porcelain").strip()).isEqualTo("?? app.py");

    Invocation second =
        review("--out", out.toString(), "--reviewer", named("ann", "0 exit Half a"));

    assertThat(second.exit()).isEqualTo(3);
    assertThat(second.out()).startsWith("# Review: incomplete");
    try (Stream<Path> files = Files.walk(out)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file)).doesNotContain("run as code");
      }
    }
  }

  @Test
  void approvesBelowTheGateAndKeepsTheAnswersInTheStateFolder() {
    Invocation review =
        review(
            "--fail-on",
            "critical",
            "--format",
            "rows",
            "--reviewer",
            named("ann", "0 end_turn " + HIGH));

    assertThat(review.exit()).as(review.err()).isZero();
    assertThat(review.out()).startsWith(HIGH).hasLineCount(1);
    assertThat(sandbox.state().resolve("reviews"))
        .isDirectoryRecursivelyContaining("glob:**/answers/ann.txt");
  }

  @Test
  void aTimeLimitOrAStopEndsIt() throws IOException {
    String hangs = named("ann", "0 hang " + HIGH);
    Invocation late = review("--json", "--timeout", "1s", "--reviewer", hangs);
    Invocation stopped =
        Invocation.of(
            "", completedFuture(null), sandbox.arguments("review", "--json", "--reviewer", hangs));

    assertThat(statuses(late)).containsExactly("ann aborted");
    assertThat(late.err()).contains("time limit of 1s");
    assertThat(stopped.field("reason")).isEqualTo("the review was cancelled");
    assertThat(List.of(late.exit(), stopped.exit())).containsOnly(3);
  }

  @Test
  void anEmptyDiffSaysSo() throws IOException {
    Invocation review = review("--json", "--range", "main...", "--reviewer", named("ann", CLEAN));

    assertThat(review.field("reason")).startsWith("the diff is empty");
    assertThat(statuses(review)).containsExactly("ann skipped");
    assertThat(review.exit()).isEqualTo(3);
  }

  @Test
  void badInputIsOneLineAndStartsNobody() throws IOException {
    String ann = named("ann", CLEAN);
    Path prompts = Files.createDirectory(temporary.resolve("prompts"));
    Path broken = Files.writeString(prompts.resolve("_base.md"), "{{nope}}");

    review().refused("there is no reviewer");
    review("--reviewer", "opencode acp").refused("--reviewer takes NAME=CMD");
    review("--reviewer", ann, "--reviewer", ann).refused("two reviewers are named 'ann'");
    review("--reviewer", ann, "--quorum", "2").refused("the quorum is 2 but the panel has 1");
    review("--reviewer", ann, "--base", "nope").refused("unknown base 'nope'");
    review("--reviewer", ann, "--base", "main", "--range", "a..b").refused("only one of");
    review("--reviewer", ann, "--range", "main").refused("--range takes A..B");
    review("--reviewer", ann, "--diff", broken.toString()).refused("the diff is malformed");
    review("--reviewer", ann, "--prompts", prompts.toString())
        .refused(broken + " is broken at line 1");
    review("--reviewer", ann, "--guidelines", "none.md").refused("none.md does not exist");
    review("--reviewer", ann, "--model", "ben=big").refused("unknown reviewer 'ben' in --model");
    review("--reviewer", ann, "--fail-on", "grave")
        .refused("--fail-on takes: low, medium, high, critical");
    review("--reviewer", ann, "--format", "pdf").refused("unknown format 'pdf'");
    review("--reviewer", ann, "--out", broken.toString()).refused("a file is in the way");
    Invocation.of(
            List.of(
                "review",
                "-C",
                prompts.toString(),
                "--state",
                sandbox.state().toString(),
                "--reviewer",
                ann))
        .refused("is not in a git work tree");
    assertThat(sandbox.state()).doesNotExist();
  }
}
