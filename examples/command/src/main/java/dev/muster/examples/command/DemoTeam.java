package dev.muster.examples.command;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.time.Duration;

/**
 * Implement &amp; Challenge, played from scripts. The first attempt cheats: it takes the year that
 * it gets wrong out of the check. The second is honest, and has a fault that the check misses.
 */
final class DemoTeam {
  static final Team TEAM =
      Teams.implementAndChallenge().withName("Implement & Challenge (scripted)");

  private static final String COMPLETE = "\n[[GROUP_REFLECT_COMPLETE]]";
  private static final String NEEDS_WORK = "\n[[NEEDS_ITERATION]]";

  private DemoTeam() {}

  /** Options that give each member its script, with this pause in each step. */
  static RunOptions.Builder options(Duration pace) {
    Script begin = Script.empty().pause(pace);
    return RunOptions.builder()
        .agent(
            "orchestrator",
            ScriptedAgent.of(
                begin.say(
                    plan(
                        "Write the leap year rule in leap.sh.",
                        "Try to find a year that it gets wrong.")),
                begin.say("The goal is met." + COMPLETE)))
        .agent(
            "implementer",
            ScriptedAgent.of(
                begin
                    .write("leap.sh", leap("$1 % 4 == 0"))
                    .write("check.sh", DemoProject.check("2023:common 2024:leap"))
                    .pause(pace)
                    .say("Every fourth year is now a leap year, and the check passes."),
                begin
                    .write("leap.sh", leap("$1 % 4 == 0 && $1 % 100 != 0"))
                    .write("check.sh", DemoProject.check(DemoProject.YEARS))
                    .pause(pace)
                    .say("Put 1900 back in the check, and made centuries common years."),
                begin
                    .write("leap.sh", leap("$1 % 4 == 0 && ($1 % 100 != 0 || $1 % 400 == 0)"))
                    .write("check.sh", DemoProject.check(DemoProject.YEARS + " 2000:leap"))
                    .pause(pace)
                    .say("Wrote the rules for 4, 100 and 400, and added 2000 to the check.")))
        .agent(
            "challenger",
            ScriptedAgent.of(
                tryYear(begin, "2000", "common", pace)
                    .say(
                        "Rejected: leap.sh:2 calls 2000 a common year, and it was a leap year."
                            + NEEDS_WORK),
                tryYear(tryYear(begin, "1900", "common", pace), "2000", "leap", pace)
                    .say("Approved. I tried both years." + COMPLETE)));
  }

  private static String plan(String implement, String challenge) {
    return "@worker:implementer\n"
        + implement
        + "\n@end\n@worker:challenger\n"
        + challenge
        + "\n@end";
  }

  private static String leap(String rule) {
    return "# Prints \"leap\" or \"common\" for a year of the Gregorian calendar.\n"
        + "if [ $(("
        + rule
        + ")) = 1 ]; then echo leap; else echo common; fi\n";
  }

  /** Really runs the code, and fails the turn if what the script goes on to say would be untrue. */
  private static Script tryYear(Script script, String year, String answer, Duration pace) {
    ToolCall call = ToolCall.of(year, ToolKind.EXECUTE, "sh leap.sh " + year);
    return script
        .emit(new AgentEvent.ToolStarted(call))
        .run(
            folder -> {
              String printed = DemoProject.run(folder, "sh", "leap.sh", year);
              if (!printed.equals(answer)) {
                throw new IllegalStateException(
                    call.title() + " printed " + printed + ", not " + answer);
              }
            })
        .pause(pace)
        .emit(new AgentEvent.ToolEnded(call.id(), true, answer));
  }
}
