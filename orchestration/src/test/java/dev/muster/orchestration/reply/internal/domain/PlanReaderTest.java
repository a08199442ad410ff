package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanReaderTest {
  private static final List<String> ROSTER = List.of("dev", "Code", "Code Reviewer", "Prüfer_2");

  private static void assertReads(String reply, String... workersAndTasks) {
    Plan plan = TurnReader.plan(reply, ROSTER);
    assertThat(
            plan.assignments().stream().flatMap(given -> Stream.of(given.worker(), given.task())))
        .containsExactly(workersAndTasks);
    assertThat(plan.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@worker:dev\nFix it.\n@end",
        "Here is my plan.\n\n@worker:dev\nFix it.\n@end\n\nGood luck!",
        "\uFEFF@worker:dev\r\nFix it.\r\n@end\r\n",
        "@worker:dev\rFix it.\r@end",
        "@worker:dev\nFix it.",
        "@worker: dev \n\nFix it.\n\n",
        "@worker:\u00a0dev\u00a0\nFix it.\n@end\u00a0",
        "\u200b@worker:dev\nFix it.\n\u200b@end",
        "@WORKER:Dev\nFix it.\n@END",
        "@worker：dev\nFix it.",
        "**@worker:dev**\nFix it.\n**@end**",
        "**@worker:** dev\nFix it.",
        "@worker:**dev**\nFix it.",
        "**@worker:dev:** Fix it.",
        "**@worker:dev Fix it.**",
        "`@worker:dev`\nFix it.\n`@end`",
        "\"@worker:dev\"\nFix it.",
        "“@worker:dev”\nFix it.",
        "@worker:\"dev\"\nFix it.",
        "- @worker:dev\n  Fix it.\n  @end",
        "1. **@worker:dev** — Fix it.",
        "### @worker:dev\nFix it.",
        "### 1. @worker:dev\nFix it.",
        "> @worker:dev\n> Fix it.\n> @end",
        "@worker:dev:\nFix it.",
        "@worker:dev: Fix it.",
        "@worker:dev Fix it.",
        "@worker:dev - Fix it.",
        "@worker:dev Fix it. @end\nThat is all.",
        "```\n@worker:dev\nFix it.\n```\nThat is all.",
        "```text\n@worker:dev\nFix it.\n@end\n```\nThat is all.",
        "~~~\n@worker:dev\nFix it.\n~~~\nThat is all.",
        "[{\"worker\": \"dev\", \"task\": \"Fix it.\"}]",
        "Plan:\n```json\n[\n  {\"task\": \"Fix\\u0020it.\", \"Worker\": \"DEV\", \"priority\": 1, \"after\": []},\n]\n```\nDone."
      })
  void readsOneTaskWhateverItsMarkup(String reply) {
    assertReads(reply, "dev", "Fix it.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Keep @endorse working.\n@endorse is its name.",
        "Tell @worker:Code about it, and stop at the @end of the file.",
        "Run:\n```sh\nmake test\n```\nThen report.",
        "Parse this:\n```\n@worker:nobody\n@end\n```\nThen report.",
        "Emit [{\"worker\": \"Code\", \"task\": \"x\"}] as is.",
        "Steps:\n  - one\n\n  - two"
      })
  void keepsATaskWhole(String task) {
    assertReads("@worker:dev\n" + task + "\n@end", "dev", task);
    assertReads("```\n@worker:dev\n" + task + "\n@end\n```\nThat is all.", "dev", task);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@worker:Code Reviewer\nLook.\n@worker:dev\nFix it.",
        "@worker:dev Fix it.\n@worker:code  reviewer Look.",
        "```\n@worker:dev\nFix it.\n@worker:Code Reviewer\nLook.\n```\nThat is all.",
        "```\n@worker:dev\nFix it.\n```\nAnd then:\n```\n@worker:Code Reviewer\nLook.\n```",
        "@worker:dev\nFix it.\n```\n@worker:Code Reviewer\nLook.\n```",
        "@worker:dev\nFix it.\n@end\n[{\"worker\": \"Code Reviewer\", \"task\": \"Look.\"}]"
      })
  void givesTasksInRosterOrder(String reply) {
    assertReads(reply, "dev", "Fix it.", "Code Reviewer", "Look.");
  }

  @Test
  void joinsAWorkersBlocks() {
    assertReads(
        "@worker:dev\nOne.\n@worker:PRU\u0308FER_2\nTwo.\n@worker:dev\nThree.",
        "dev",
        "One.\n\nThree.",
        "Prüfer_2",
        "Two.");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("@worker:de\nFix it.", "no worker named 'de'"),
        Arguments.of("@worker:developer\nFix it.", "no worker named 'developer'"),
        Arguments.of("@worker:dev-2\nFix it.", "no worker named 'dev-2'"),
        Arguments.of("**@worker:Reviewer**\nLook.", "no worker named 'Reviewer'"),
        Arguments.of("@worker:\nFix it.", "names no worker"),
        Arguments.of("@worker:dev\n \n@end", "task for dev is empty"),
        Arguments.of("@worker:dev, Code Reviewer\nFix it.", "no worker named 'dev, Code Reviewer'"),
        Arguments.of("@worker:dev and Code\nFix it.", "no worker named 'dev and Code'"),
        Arguments.of("[{\"worker\": \"qa\", \"task\": \"Test.\"}]", "no worker named 'qa'"),
        Arguments.of("[{\"worker\": \"dev\", \"task\": 7}]", "lacks"),
        Arguments.of("[{\"worker\": \"dev\", \"task\": \"Fix", "malformed"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void neverGuessesAndNeverDropsInSilence(String fault, String problem) {
    Plan plan = TurnReader.plan("@worker:Prüfer_2\nCheck.\n@end\n" + fault, ROSTER);
    assertThat(plan.assignments()).containsExactly(new Plan.Assignment("Prüfer_2", "Check."));
    assertThat(plan.problems()).singleElement().asString().contains(problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "I will ask @worker:dev later.",
        "[]",
        "[1, 2]",
        "null",
        "[{\"name\": \"dev\"}]",
        "{\"worker\": \"dev\"}",
        "[[{"
      })
  void anythingElseIsText(String reply) {
    Plan plan = TurnReader.plan(reply, ROSTER);
    assertThat(plan.assignments()).isEmpty();
    assertThat(plan.problems()).singleElement().asString().contains("holds no assignment");
  }
}
