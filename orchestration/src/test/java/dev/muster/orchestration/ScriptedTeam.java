package dev.muster.orchestration;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Scripts the members of a team by role. The last script given for a role repeats. A turn to mend a
 * check is its member's next turn, and one for the marker alone has a role of its own.
 */
public final class ScriptedTeam {
  public static final String COMPLETE = "[[GROUP_REFLECT_COMPLETE]]";
  public static final String NEEDS_WORK = "[[NEEDS_ITERATION]]";
  public static final String BLOCKED = "[[BLOCKED]]";
  public static final String BOTH =
      "@worker:implementer\nWrite it.\n@end\n@worker:challenger\nAttack it.\n@end";
  public static final String PLAN = "plan";
  public static final String JUDGE = "judge";
  public static final String SUM = "sum";

  /** Whoever is asked for the marker alone. By default it says no. */
  public static final String VERDICT = "verdict";

  private final Map<String, IntFunction<Script>> scripts = new ConcurrentHashMap<>();
  private final ScriptedAgent agent = ScriptedAgent.answering(this::answer);

  /** By default Implement &amp; Challenge completes in one iteration, and changes nothing. */
  public ScriptedTeam() {
    says(PLAN, BOTH)
        .says("implementer", "Written.")
        .says("challenger", COMPLETE)
        .says(JUDGE, COMPLETE)
        .says(VERDICT, NEEDS_WORK);
  }

  /** A plan that gives each of these workers a task. */
  public static String assign(String... workers) {
    return Stream.of(workers)
        .map(worker -> "@worker:" + worker + "\nThe task of " + worker + ".\n@end\n")
        .collect(Collectors.joining());
  }

  /** A team of these workers, to be scripted under their names. */
  public static Team.Builder team(Team.Mode mode, String... workers) {
    Team.Builder team = Team.builder("Crew").mode(mode);
    Stream.of(workers).forEach(worker -> team.worker(Member.of(worker, "")));
    return team;
  }

  /** A role is {@link #PLAN}, {@link #JUDGE}, {@link #SUM}, {@link #VERDICT} or a member's name. */
  public ScriptedTeam says(String role, String... replies) {
    return plays(role, Stream.of(replies).map(Script::says).toArray(Script[]::new));
  }

  public ScriptedTeam plays(String role, Script... turns) {
    return answers(role, n -> turns[Math.min(n, turns.length) - 1]);
  }

  /** The function is given the number of the role's turn, from 1. */
  public ScriptedTeam answers(String role, IntFunction<Script> script) {
    scripts.put(role, script);
    return this;
  }

  public ScriptedAgent agent() {
    return agent;
  }

  public List<String> prompts(String role) {
    return agent.requests().stream()
        .filter(request -> role(request).equals(role))
        .map(request -> request.prompt().text())
        .toList();
  }

  /** A role's n-th prompt, from 1. */
  public String prompt(String role, int n) {
    return prompts(role).get(n - 1);
  }

  /** The role of every turn so far. */
  public List<String> order() {
    return agent.requests().stream().map(ScriptedTeam::role).toList();
  }

  private Script answer(ScriptedAgent.Request request) {
    return scripts.get(role(request)).apply(prompts(role(request)).size());
  }

  private static String role(ScriptedAgent.Request request) {
    String text = request.prompt().text();
    if (text.lines().limit(1).anyMatch(line -> line.contains("the marker alone"))) {
      return VERDICT;
    }
    if (!request.name().equals("orchestrator")) {
      return request.name();
    }
    return text.startsWith("Judge ") ? JUDGE : text.startsWith("Sum up") ? SUM : PLAN;
  }
}
