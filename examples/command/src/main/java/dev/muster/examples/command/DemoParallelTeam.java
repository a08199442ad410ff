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
        .agent("author", author(begin))
        .agent("illustrator", illustrator(begin))
        .review(
            ReviewOptions.builder()
                .reviewer(Reviewer.of("correctness", reviewer))
                .reviewer(Reviewer.of("design", reviewer))
                .build())
        .build();
  }

  private static Agent author(Script begin) {
    return ScriptedAgent.of(
        begin
            .write("README.md", README + "Run `sh leap.sh YEAR`.\n")
            .say("I added my part to README.md."),
        begin.say("I am keeping my part where it is."));
  }

  /** It is still at work when the radar's warning comes, and moves its text only if told to. */
  private static Agent illustrator(Script begin) {
    String text = "2024 is leap, and 1900 is common.\n";
    return ScriptedAgent.answering(
        request ->
            request.prompt().text().contains("Move yours")
                ? begin
                    .write("README.md", README)
                    .write("EXAMPLES.md", text)
                    .say("The radar warned me in mid-turn, so I moved my part to EXAMPLES.md.")
                : begin.write("README.md", README + text).pause(Duration.ofMinutes(1)));
  }
}
