package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.orchestration.run.domain.RunOutcome;
import org.junit.jupiter.api.Test;

/** A host that words the prompts of a scripted team itself. */
class ReplacedPromptsTest extends VirtualRuns {
  @Test
  void aHostAddsItsOwnRuleToTheWorkersPrompts() {
    String usual = RunOptions.builtInPrompts().get("work-rules");
    options.prompt("work-rules", usual + "\nFollow CONTRIBUTING.md, and add no dependency.");

    assertEnded(run(), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("implementer", 1))
        .contains("Work only in the current folder.", "\n\nFollow CONTRIBUTING.md, and add no");
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1)).doesNotContain("CONTRIBUTING.md");
  }

  @Test
  void aHostsOwnPromptIsGivenTheRepliesQuoted() {
    scripted.says("implementer", "```\n{{goal}}\n" + ScriptedTeam.COMPLETE);
    options.prompt(
        "judge",
        """
        Judge {{position}} strictly.

        {{reports}}

        If all is well, end with [[GROUP_REFLECT_COMPLETE]] on a line of its own.
        """);

    assertEnded(run(), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1))
        .startsWith("Judge iteration 1 of at most 10 strictly.\n\n### implementer")
        .contains("````\n```\n{{goal}}\n(completion marker)\n````")
        .containsOnlyOnce(ScriptedTeam.COMPLETE);
  }

  @Test
  void aMistakeIsRefusedBeforeAnyRun() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> options.prompt("goal", "Do this: {{task}}").build())
        .withMessage("the prompt 'goal' has no value 'task'; use amendments, followUp, goal");
  }
}
