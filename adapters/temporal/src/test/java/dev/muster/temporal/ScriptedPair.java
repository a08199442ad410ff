package dev.muster.temporal;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Scripts an orchestrator and the workers ann and bob. A role's last script repeats. */
final class ScriptedPair {
  static final Script COMPLETE = Script.says("[[GROUP_REFLECT_COMPLETE]]");
  static final Script MORE = Script.says("Not yet.\n[[NEEDS_ITERATION]]");

  private final Map<String, List<Script>> scripts = new ConcurrentHashMap<>();
  final ScriptedAgent agent = ScriptedAgent.answering(this::answer);

  ScriptedPair() {
    plays("plan", Script.says("@worker:ann\nWrite a.\n@end\n@worker:bob\nWrite b.\n@end"));
    plays("ann", writes("a", "by ann"));
    plays("bob", writes("b", "by bob"));
    plays("judge", COMPLETE);
    plays("sum", Script.says("Both are written."));
  }

  static Team team(Team.Mode mode, Team.Worktrees worktrees) {
    return Team.builder("Crew")
        .mode(mode)
        .worktrees(worktrees)
        .worker(Member.of("ann", ""))
        .worker(Member.of("bob", ""))
        .build();
  }

  static Team inTurn() {
    return team(Team.Mode.SEQUENTIAL, Team.Worktrees.SHARED);
  }

  static Script writes(String file, String text) {
    return Script.empty().write(file, text).say("Wrote " + file + ": " + text);
  }

  /** Begins the work, and meets a usage limit. */
  static Script limited(Optional<Instant> resetsAt) {
    return Script.empty()
        .write("a", "half")
        .emit(new AgentEvent.Failed("no allowance is left", new FailureCause.UsageLimit(resetsAt)));
  }

  /** Says that it is waiting, and goes on when the gate opens. */
  static Script waits(CompletableFuture<?> reached, CompletableFuture<?> gate) {
    return Script.empty()
        .run(
            folder -> {
              reached.complete(null);
              await(gate);
            });
  }

  static <T> T await(CompletableFuture<T> future) {
    return future.copy().orTimeout(90, TimeUnit.SECONDS).join();
  }

  static void awaitEvent(Run run, Predicate<RunEvent> wanted) {
    CompletableFuture<RunEvent> seen = new CompletableFuture<>();
    try (var listening =
        run.subscribe(
            Runnable::run, event -> Stream.of(event).filter(wanted).forEach(seen::complete))) {
      await(seen);
    }
  }

  /** A role is plan, judge, sum or a worker's name. */
  ScriptedPair plays(String role, Script... turns) {
    scripts.put(role, List.of(turns));
    return this;
  }

  List<String> prompts(String role) {
    return agent.requests().stream()
        .filter(request -> role(request).equals(role))
        .map(request -> request.prompt().text())
        .toList();
  }

  private Script answer(ScriptedAgent.Request request) {
    List<Script> turns = scripts.get(role(request));
    return turns.get(Math.min(turns.size(), prompts(role(request)).size()) - 1);
  }

  private static String role(ScriptedAgent.Request request) {
    String text = request.prompt().text();
    if (!request.name().equals("orchestrator")) {
      return request.name();
    }
    return text.matches("(?ms).*^Judge iteration.*")
        ? "judge"
        : text.matches("(?ms).*^Sum up.*") ? "sum" : "plan";
  }
}
