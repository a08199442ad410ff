package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans and verdicts at the edges of what their readers accept. */
class AwkwardRepliesTest {
  private static final String JSON = "[{\"worker\": \"dev\", \"task\": \"Fix it.\"}]";

  @ParameterizedTest
  @ValueSource(strings = {"", "\n@worker:qa\nLook.", "\n```\n@worker:qa\nLook.\n```"})
  void aBareExampleInAWrappedTaskIsKeptWithNoEndLine(String more) {
    String task = "Run:\n```\nmake\n```\nThen report.";
    assertThat(task("```\n@worker:dev\n" + task + "\n```" + more)).isEqualTo(task);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\nFor example:\n```sh\nmake\n```",
        "\nNext:\n```\n@worker:qa\nLook.\n@end\n```"
      })
  void whatFollowsAWrappedTaskIsNoPartOfIt(String more) {
    assertThat(task("```\n@worker:dev\nFix it.\n```" + more)).isEqualTo("Fix it.");
  }

  @Test
  void anExampleOfABlockForARealWorkerStaysInTheTaskThatEndsAfterIt() {
    String task = "Parse:\n```\n@worker:qa\nLook.\n@end\n```";
    assertThat(read("@worker:dev\n" + task + "\n@end").assignments())
        .containsExactly(new Plan.Assignment("dev", task));
  }

  @Test
  void aFenceThatWrapsTheNextBlockEndsTheTaskThoughThatBlockHasAnEnd() {
    assertThat(task("@worker:dev\nFix it.\n```\n@worker:qa\nLook.\n@end\n```"))
        .isEqualTo("Fix it.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n@end", "\n@worker:qa Look.", ""})
  void aFenceThatIsNeverClosedIsOnlyALine(String more) {
    assertThat(task("@worker:dev\nSee:\n~~~\nx" + more)).isEqualTo("See:\n~~~\nx");
    assertThat(task("@worker:dev\nSee:\n```")).isEqualTo("See:\n```");
  }

  @Test
  void markupThatTheHeaderClosedIsNotTakenFromTheTask() {
    assertThat(task("**@worker:dev** Fix **it**")).isEqualTo("Fix **it**");
  }

  @Test
  void jsonEscapesAreReadAndUnknownOnesKept() {
    assertThat(task("[{\"worker\": \"dev\", \"task\": \"\\\"a\\\"\\n\\\\ \\d \\uZZ \\u00e9\"}]"))
        .isEqualTo("\"a\"\n\\ \\d \\uZZ é");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{\"worker\": \"dev\", \"task\": \"Fix\\",
        "[{\"worker\": \"dev\" \"task\": \"Fix\"}]",
        "[{\"worker\": \"dev\", \"task\": \"Fix\", \"after\": [oops]}]",
        "[{\"worker\": \"dev\", \"task\": \"Fix\"} "
      })
  void brokenJsonAssignsNothingAndIsReported(String reply) {
    assertThat(read(reply))
        .isEqualTo(new Plan(List.of(), List.of("a JSON array of tasks is malformed")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{worker: 'dev', task: 'Fix it.'}]", "[{'worker': 'dev', 'task': 'x'}]"})
  void javaScriptInAnAnswerIsNoPlan(String code) {
    assertThat(read("It returns " + code).problems()).containsExactly(PlanReader.NO_ATTEMPT);
  }

  @Test
  void eachJsonArrayIsReadThoughProseAndABrokenOneComeBetween() {
    String second = "[{\"worker\": \"qa\", \"task\": \"Look\nclosely.\"}]";
    assertThat(read("In C:\\src " + JSON + ", not [{oops}], and " + second + "."))
        .isEqualTo(
            new Plan(
                List.of(
                    new Plan.Assignment("dev", "Fix it."),
                    new Plan.Assignment("qa", "Look\nclosely.")),
                List.of()));
  }

  @Test
  void otherJsonIsPassedOverFiftyTimesAtMost() {
    assertThat(task("[{\"worker\": \"qa\"}] ".repeat(49) + JSON)).isEqualTo("Fix it.");
    assertThat(read("[{}] ".repeat(50) + JSON).assignments()).isEmpty();
  }

  @Test
  void jsonMayNestAThousandDeep() {
    assertThat(task(nested(998))).isEqualTo("Fix it.");
    assertThat(read(nested(999)).problems()).singleElement().asString().contains("malformed");
  }

  @Test
  void problemsPastTwentyAreSummedUp() {
    String reply =
        IntStream.range(0, 30).mapToObj(i -> "@worker:x" + i + "\n").collect(Collectors.joining());
    assertThat(read(reply).problems()).hasSize(21).endsWith("more tasks have faults like these");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The 5\" disk is fine.\n$",
        "It said “yes” and \"no\" to `x`.\n$\nA \"quote\" follows.",
        "A stray “ here.\n\nDone. $",
        "It holds.\n    $",
        "A long account of all that was checked, in many more words than sixty. $"
      })
  void aQuoteOrAnIndentThatDoesNotHoldTheMarkerLeavesItAVerdict(String reply) {
    assertThat(ReplyMarkers.isComplete(reply.replace("$", ReplyMarkers.COMPLETE))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "It wrote “\nand then\n$\nand\n” and stopped.",
        "It wrote `\n$\n` and stopped.",
        "It said \"I checked.\nDone. $",
        "Example:\n\n\tone\n\t$",
        "1. Once that is fixed I will reply:\n\n    $",
        "- It printed:\n  ```\n$\n  ```"
      })
  void aQuoteOrCodeOverSeveralLinesHoldsIt(String reply) {
    assertThat(ReplyMarkers.isComplete(reply.replace("$", ReplyMarkers.COMPLETE))).isFalse();
  }

  @Test
  void eachMarkerIsPutInItsOwnWords() {
    assertThat(ReplyMarkers.neutralise(ReplyMarkers.COMPLETE + " " + ReplyMarkers.NEEDS_WORK))
        .isEqualTo("(completion marker) (more-work marker)");
  }

  /** A task whose extra field is a number inside so many arrays. */
  private static String nested(int arrays) {
    return JSON.replace("}", ", \"x\": " + "[".repeat(arrays) + 1 + "]".repeat(arrays) + "}");
  }

  private static Plan read(String reply) {
    return TurnReader.plan(reply, List.of("dev", "qa"));
  }

  private static String task(String reply) {
    return read(reply).assignments().get(0).task();
  }
}
