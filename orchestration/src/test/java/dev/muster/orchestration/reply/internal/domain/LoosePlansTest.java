package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans that miss the format, and plans with a draft in them. */
class LoosePlansTest {
  private static final List<String> ROSTER = List.of("implementer", "challenger");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<think>\nDraft:\n@worker:implementer\nDelete it all.\n@end\nNo, too drastic.\n</think>\n@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "<Reasoning>[{\"worker\": \"challenger\", \"task\": \"Rest.\"}]</Reasoning>@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "@worker:implementer\nDelete it all.\n</think>\n@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n<think>\n@worker:implementer\nAnd delete it all.",
        "I'll assign both engineers now.@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "I'll assign both now. @worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "I'll assign both now@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "两位都分配。@worker:implementer\nFix it.\n@end\n@worker:challenger\nReview it.\n@end\n",
        "@worker:implementer\nFix it.\n@end@worker:challenger\nReview it.\n@end\n",
        "@worker:implementer\nFix it.@worker:challenger\nReview it.",
        "@implementer\nFix it.\n@end\n\n@challenger\nReview it.\n@end\nGood luck!",
        "**@Implementer:** Fix it.\n- @challenger — Review it.",
        "@worker:implementer\nFix it.\n@end\n@challenger\nReview it.",
        "## Plan\n\n### Implementer\nFix it.\n\n### Challenger\nReview it.\n\n## Outlook\nBright.",
        "## 1. **Implementer**:\nFix it.\n## 2. `challenger`\nReview it.",
        "**Implementer:**\nFix it.\n\n**Challenger**\nReview it.",
        "### Implementer\n@worker:implementer\nFix it.\n@end\n### Challenger\n@worker:challenger\nReview it.\n@end"
      })
  void bothWorkersGetTheirOwnTaskAndNoDraft(String reply) {
    PlanReader plan = PlanReader.read(reply, ROSTER);
    assertThat(plan.task("implementer")).contains("Fix it.");
    assertThat(plan.task("challenger")).contains("Review it.");
    assertThat(plan.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Strip <think> and </think> from replies.",
        "Strip this:\n```\n<think>\nx\n</think>\n```",
        "Fix it. @worker:challenger will look later.",
        "Copy it to root@worker:/srv.",
        "Parse `Go.@worker:challenger` too.",
        "Steps:\n### Challenger\n@Test\nThat is a heading."
      })
  void aTaskThatOnlyMentionsSuchThingsIsWhole(String task) {
    PlanReader plan = PlanReader.read("@worker:implementer\n" + task + "\n@end", ROSTER);
    assertThat(plan.task("implementer")).contains(task);
    assertThat(plan.task("challenger")).isEmpty();
    assertThat(plan.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@tester\nTest it.\n@end\n@challenger\nReview it.",
        "### Tester\nTest it.\n### Challenger\nReview it.",
        "### Implementer\n### Challenger\nReview it.",
        "Now.@worker:impl\nFix it.\n@worker:challenger\nReview it.",
        "I ask @worker:implementer to\nfix it.\n@end\n@worker:challenger\nReview it."
      })
  void whatIsNotReadIsReported(String reply) {
    PlanReader plan = PlanReader.read(reply, ROSTER);
    assertThat(plan.task("implementer")).isEmpty();
    assertThat(plan.task("challenger")).contains("Review it.");
    assertThat(plan.problems()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<think>\n@worker:implementer\nFix it.\n@end\n</think>\nI am not sure.",
        "@implementer will fix it.",
        "### The implementer's part\nFix it.",
        "### Impl\nFix it.",
        "Use this:\n```java\n@implementer\nclass A {}\n```",
        "@Override\nvoid run() {}"
      })
  void nothingIsGuessed(String reply) {
    assertThat(PlanReader.read(reply, ROSTER).problems()).containsExactly(PlanReader.NO_ATTEMPT);
  }

  @Test
  void aRunThatRequiresNoProofReadsBlocksAlone() {
    assertThat(PlanReader.readExactly("### Implementer\nFix it.", ROSTER).problems())
        .containsExactly(PlanReader.NO_ATTEMPT);
  }
}
