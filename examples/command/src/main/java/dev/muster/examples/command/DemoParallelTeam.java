package dev.muster.examples.command;

import dev.muster.core.agent.spi.Agent;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.time.Duration;

/** The demo's second act, played from scripts: two workers add to the same lines of one file. */
final class DemoParallelTeam {
  static final String GOAL = "Document leap.sh: how to call it, and some examples";
  static final String README = "# leap.sh\n";
  static final Team TEAM =
      Team.builder("Two writers (scripted)")
          .worktrees(Team.Worktrees.FULLY_ISOLATED)
          .worker(Member.of("author", "You say how to use things."))
          .worker(Member.of("illustrator", "You write examples."))
          .build();

  private DemoParallelTeam() {}

  /** Options that give each member and reviewer its script, with this pause in each step. */
  static RunOptions options(Duration pace) {
    Script begin = Script.empty().pause(pace);
    Agent reviewer = ScriptedAgent.answering(request -> begin.say("NO_FINDINGS"));
    return RunOptions.builder()
        .agent(
            "orchestrator",
            ScriptedAgent.of(
                begin.say(
                    "@worker:author\nSay how to call it.\n@end\n@worker:illustrator\nGive examples.\n@end"),
                begin.say("Both parts are written and merged.\n[[GROUP_REFLECT_COMPLETE]]")))
        .agent("author", writer(begin, "Run `sh leap.sh YEAR`.\n", "USAGE.md"))
        .agent("illustrator", writer(begin, "2024 is leap, and 1900 is common.\n", "EXAMPLES.md"))
        .review(
            ReviewOptions.builder()
                .reviewer(Reviewer.of("correctness", reviewer))
                .reviewer(Reviewer.of("design", reviewer))
                .build())
        .build();
  }

  /** It adds its text to the README, and moves it only if the radar's warning says to. */
  private static Agent writer(Script begin, String text, String ownFile) {
    return ScriptedAgent.answering(
        request -> {
          String prompt = request.prompt().text();
          if (!prompt.contains("The radar has found")) {
            return begin.write("README.md", README + text).say("I added my part to README.md.");
          }
          return prompt.contains("Your work lands first")
              ? begin.say("I am keeping my part where it is.")
              : begin
                  .write("README.md", README)
                  .write(ownFile, text)
                  .say("I moved my part to " + ownFile + ".");
        });
  }
}
