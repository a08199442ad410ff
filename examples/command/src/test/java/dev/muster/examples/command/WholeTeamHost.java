package dev.muster.examples.command;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A scripted team that knows only what its prompts and files say, so any host can play it. */
public final class WholeTeamHost {
  static final Team TEAM =
      Team.builder("Pair")
          .worktrees(Team.Worktrees.FULLY_ISOLATED)
          .worker(Member.of("a", ""))
          .worker(Member.of("b", ""))
          .build();

  private WholeTeamHost() {}

  /**
   * Says its run's id once a's work has landed and b is half way through its conflict, then hangs.
   */
  public static void main(String[] arguments) {
    Muster muster =
        open(
            new Sandbox(Path.of(arguments[0]), Path.of(arguments[1])),
            ScriptedAgent.answering(request -> answer(request, true)));
    Run run = muster.start(TEAM, "Write it up", RunOptions.builder().maxIterations(2).build());
    AtomicInteger left = new AtomicInteger(2);
    run.subscribe(
        Runnable::run,
        event -> {
          boolean aDone = event instanceof RunEvent.WorkMerged;
          boolean bMidway =
              event instanceof RunEvent.MemberActivity e
                  && e.event() instanceof SessionEvent.ToolStarted tool
                  && tool.call().id().equals("midway");
          if ((aDone || bMidway) && left.decrementAndGet() == 0) {
            System.out.println(run.id());
          }
        });
    run.await();
  }

  static Muster open(Sandbox sandbox, Agent agent) {
    return Muster.builder()
        .project(sandbox.project())
        .state(sandbox.state())
        .journal(JdbcJournal.sqlite(sandbox.state().resolve("journal.db")))
        .agent(agent)
        .review(ReviewOptions.builder().reviewer(Reviewer.of("security", agent)).build())
        .build();
  }

  static Script answer(ScriptedAgent.Request request, boolean hangs) {
    String prompt = request.prompt().text();
    String name = request.name();
    if (name.equals("security")) {
      return Script.says(
          prompt.contains("+password")
              ? "HIGH|b.txt:1|A password is written down|Remove it|security"
              : "NO_FINDINGS");
    }
    if (name.equals("orchestrator")) {
      return Script.says(
          prompt.startsWith("Judge")
              ? "[[GROUP_REFLECT_COMPLETE]]"
              : prompt.startsWith("Plan iteration 1")
                  ? "@worker:a\nWrite.\n@worker:b\nWrite."
                  : "@worker:b\nMend it.");
    }
    if (prompt.contains("Your merge conflict")) {
      Script moving = Script.empty().write("b.txt", "password\n");
      return hangs
          ? moving
              .emit(new AgentEvent.ToolStarted(ToolCall.of("midway", ToolKind.READ, "look")))
              .hang()
          : moving.write("README", "a and b\n").say("Moved.");
    }
    if (prompt.contains("Mend it.")) {
      return prompt.contains("Name no secret.")
          ? Script.empty().write("b.txt", "public\n").say("Mended.")
          : Script.empty().write("wrong.txt", "x").say("Astray.");
    }
    return Script.empty().write("README", name + "\n").say("Written.");
  }
}
