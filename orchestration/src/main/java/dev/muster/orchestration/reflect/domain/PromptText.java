package dev.muster.orchestration.reflect.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Lays out a prompt, and keeps text from users, agents and commands apart from ours. */
final class PromptText {
  private static final int REPLIES_LIMIT = 24_000;
  private static final int FOLLOW_UPS_LIMIT = 8000;
  private static final String AMENDMENTS =
      "What the user has added since, which overrides the goal where they differ";
  private static final int CONTEXT_LIMIT = 20_000;
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private final StringJoiner text = new StringJoiner("\n\n");

  PromptText say(String paragraph) {
    if (!paragraph.isBlank()) {
      text.add(paragraph.strip());
    }
    return this;
  }

  PromptText heading(String title) {
    return say("## " + title);
  }

  /** Lines that may hold others' words. */
  PromptText list(List<String> items) {
    return say(items.stream().map(item -> "- " + Verdicts.neutralise(item)).collect(joining("\n")));
  }

  /** Others' words, in a block that they cannot close and with no marker that could be echoed. */
  PromptText quote(String words) {
    return verbatim("", words.isBlank() ? "(nothing)" : Verdicts.neutralise(words.stripTrailing()));
  }

  PromptText verbatim(String language, String words) {
    int longest =
        BACKTICKS.matcher(words).results().mapToInt(run -> run.end() - run.start()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return say(fence + language + "\n" + words + "\n" + fence);
  }

  PromptText goal(Cycle cycle) {
    return heading("The goal")
        .quote(cycle.spec().goal())
        .messages(AMENDMENTS, cycle.mail().forTeam());
  }

  /** Word for word, since a goal may be about the markers, and no worker is the judge. */
  PromptText workersGoal(Cycle cycle) {
    return heading("The goal")
        .verbatim("", cycle.spec().goal().stripTrailing())
        .messages(AMENDMENTS, cycle.mail().forTeam());
  }

  PromptText messages(String title, List<String> messages) {
    if (!messages.isEmpty()) {
      heading(title);
      messages.forEach(this::quote);
    }
    return this;
  }

  /** The routing context, and the rule to dispatch only if this member has no tools. */
  PromptText rules(Team team, Member reader) {
    if (!team.routing().isBlank()) {
      heading("Who does what")
          .say(Verdicts.neutralise(Excerpts.ends(team.routing(), CONTEXT_LIMIT)));
    }
    if (!reader.tools()) {
      say(
          (reader.equals(team.orchestrator()) ? "You dispatch and judge only." : "You judge only.")
              + " Use no tools, even if some are offered: do not read or change files or run commands, and do none of the work yourself.");
    }
    return this;
  }

  /** What workers said and did, sharing one allowance of text. */
  PromptText reports(Cycle cycle, Round round) {
    List<MemberTurn> turns = round.turns(MemberTurn.Purpose.WORK);
    for (MemberTurn turn : turns) {
      say("### " + turn.member()).say(Verdicts.neutralise(facts(cycle.team(), round, turn)));
      quote(Excerpts.ends(turn.text(), REPLIES_LIMIT / turns.size()));
    }
    List<MemberTurn> followUps = round.followUps();
    for (MemberTurn turn : followUps) {
      String occasion =
          turn.purpose() == MemberTurn.Purpose.NUDGE
              ? "warned of a collision"
              : turn.purpose() == MemberTurn.Purpose.RESOLVE
                  ? "given a merge conflict"
                  : "sent a message by the user";
      say("### " + turn.member() + ", " + occasion)
          .say(
              turn.outcome() == TurnOutcome.COMPLETED
                  ? ""
                  : "Its turn ended as " + turn.outcome().label() + ".");
      quote(Excerpts.ends(turn.text(), Math.max(100, FOLLOW_UPS_LIMIT / followUps.size())));
    }
    return this;
  }

  private static String facts(Team team, Round round, MemberTurn turn) {
    StringJoiner facts = new StringJoiner(" ");
    boolean completed = turn.outcome() == TurnOutcome.COMPLETED;
    facts.add(
        completed
            ? "Its turn completed."
            : "It failed: its turn ended as "
                + Standing.failure(turn)
                + ", so its reply may be partial.");
    facts.add(
        round.changers().contains(turn.member()) ? "It changed files." : "It changed no file.");
    turn.result().denials().stream()
        .limit(3)
        .forEach(
            denial ->
                facts.add(
                    "It was denied '"
                        + Excerpts.line(denial.call().title(), 100)
                        + "': "
                        + Excerpts.line(denial.reason(), 200)
                        + "."));
    if (Standing.approves(turn)) {
      facts.add("It approved the work.");
    } else if (completed && team.approver().equals(Optional.of(turn.member()))) {
      facts.add("It did not approve the work.");
    }
    return facts.toString();
  }

  /** Each check's result, with the end of a failed one's output. */
  PromptText checks(List<RunEvent.GateEnded> checks, String when) {
    for (RunEvent.GateEnded check : checks) {
      CheckResult result = check.result();
      String name = Verdicts.neutralise(when + ", the check '" + check.gate() + "'");
      if (result.passed()) {
        say(name + " passed.");
      } else if (result.output().isBlank()) {
        say(name + " failed: " + Verdicts.neutralise(result.summary()) + ". It printed nothing.");
      } else {
        say(name + " failed: " + Verdicts.neutralise(result.summary()) + ". The end of its output:")
            .quote(result.output());
      }
    }
    return this;
  }

  /** What the gates last said, and when. */
  PromptText latestChecks(Cycle cycle) {
    if (cycle.baseline().isEmpty()) {
      return this;
    }
    heading("Checks")
        .say(
            "The run cannot complete until these pass. They run each time the goal is judged met, so the results below may be older than the code.");
    List<RunEvent.GateEnded> last = cycle.lastChecks();
    if (last.isEmpty()) {
      return checks(cycle.baseline(), "Before any work");
    }
    checks(last, "After iteration " + last.get(0).iteration());
    return list(
        cycle.baseline().stream()
            .map(
                check ->
                    "'"
                        + check.gate()
                        + (check.result().passed() ? "' passed" : "' was already failing")
                        + " before any work")
            .toList());
  }

  /** The assignments of a plan that were not carried out. */
  PromptText unread(Team team, Optional<Plan> plan) {
    plan.filter(read -> !read.problems().isEmpty())
        .ifPresent(
            read ->
                say("Part of the plan was given to nobody:")
                    .list(read.problems())
                    .say(validNames(team)));
    return this;
  }

  /** Tells a member that it is being given a turn for the second time. */
  PromptText interruption(MemberTurn turn, boolean changedFiles) {
    heading("You were interrupted");
    say(
        "You were given this before, and "
            + (turn.outcome() == TurnOutcome.INTERRUPTED
                ? "the host stopped"
                : turn.usageLimit().isPresent() ? "you ran out of usage" : "the user stopped you")
            + " before your turn ended. Do it again, and reply in full.");
    if (turn.purpose() == MemberTurn.Purpose.WORK) {
      say(
          changedFiles
              ? "The files that you had changed are kept, and may be half done: look at them before you go on."
              : "You had changed no file that is kept.");
      say("Any command that you had running was ended.");
    }
    // An agent may have given its provider's notice as its whole answer.
    return turn.text().isBlank()
            || (turn.usageLimit().isPresent()
                && turn.result().reason().contains(turn.text().strip()))
        ? this
        : say("What you had said:").quote(Excerpts.ends(turn.text(), 4000));
  }

  static String validNames(Team team) {
    return "The valid worker names are: "
        + team.workers().stream().map(Member::name).collect(joining(", "))
        + ".";
  }

  static String position(Cycle cycle) {
    if (!cycle.isReflecting()) {
      return "the only iteration";
    }
    int limit = cycle.spec().maxIterations();
    return "iteration "
        + cycle.iteration()
        + (limit == RunSpec.NO_LIMIT ? "" : " of at most " + limit);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
