package dev.muster.examples.command;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Puts a run's events into words. Used on one thread. */
final class RunProgress {
  private static final int TAIL = 4;
  private static final Pattern VERDICT_MARKER = Pattern.compile("\\[\\[[A-Z_]+]]");
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss z", Locale.ENGLISH);

  private final ProgressDisplay display;

  /** Members that work at once may well give their calls the same ids. */
  private record Call(String member, String id) {}

  private final Map<Call, String> openTools = new LinkedHashMap<>();
  private final Set<String> noticesOfTurn = new HashSet<>();
  private final Map<String, String> working = new LinkedHashMap<>();
  private final Set<RadarSurvey.Collision> collisions = new HashSet<>();

  /** How many iterations may follow each one at which the run began, or was given a follow-up. */
  private final NavigableMap<Integer, Integer> allowedAfter = new TreeMap<>();

  private boolean judged;
  private int iteration;
  private String doing = "preparing the workspace";
  private boolean onlyReviews;
  private boolean stopping;

  /** A new host asks again for the turn that was in flight, which is no news. */
  private boolean inheritsTurn;

  private boolean sawEnd;

  RunProgress(ProgressDisplay display) {
    this.display = display;
  }

  boolean sawEnd() {
    return sawEnd;
  }

  /** The iteration, who is working, and the newest tool that is still running. */
  String status() {
    if (sawEnd || stopping) {
      return sawEnd ? "ending the agents" : "stopping, and saving the work";
    }
    return (iteration == 0 ? "" : place() + ": ")
        + (working.isEmpty() ? doing : String.join(", ", working.values()))
        + openTools.values().stream()
            .reduce((older, newer) -> newer)
            .map(tool -> " > " + tool)
            .orElse("");
  }

  /** Says in a few lines where these events, which are over, have left the run. */
  void recall(List<RunEvent> earlier) {
    if (earlier.isEmpty()) {
      return;
    }
    int turns = 0;
    Optional<RunEvent> wait = Optional.empty();
    for (RunEvent event : earlier) {
      noteLimit(event);
      if (event instanceof RunEvent.RunStarted || event instanceof RunEvent.WorkspaceReady) {
        show(event);
      } else if (event instanceof RunEvent.IterationStarted e) {
        iteration = e.iteration();
      } else if (event instanceof RunEvent.MemberTurnEnded e
          && e.turn().outcome() != TurnOutcome.INTERRUPTED
          && e.turn().usageLimit().isEmpty()) {
        turns++;
      } else if (event instanceof RunEvent.UsageWaitStarted) {
        wait = Optional.of(event);
      } else if (event instanceof RunEvent.UsageWaitEnded || event instanceof RunEvent.RunEnded) {
        wait = Optional.empty();
      }
      inheritsTurn =
          event instanceof RunEvent.MemberTurnRequested
              || (inheritsTurn && !(event instanceof RunEvent.MemberTurnEnded));
      boolean reopened =
          event instanceof RunEvent.RewindRequested || event instanceof RunEvent.FollowUpRequested;
      stopping = !reopened && (stopping || event instanceof RunEvent.RunStopping);
      sawEnd =
          !reopened
              && !(event instanceof RunEvent.RunResumed)
              && (sawEnd || event instanceof RunEvent.RunEnded);
    }
    doing = "taking up the run";
    display.log(
        sawEnd
            ? "this run had already ended"
            : "resumed "
                + (iteration == 0 ? "" : "in " + place() + ", ")
                + "after "
                + TerminalText.count(turns, "finished turn"));
    wait.ifPresent(this::show);
  }

  boolean onlyReviews() {
    return onlyReviews;
  }

  private String place() {
    Map.Entry<Integer, Integer> limit = allowedAfter.lowerEntry(iteration);
    return "iteration "
        + iteration
        + (limit == null || limit.getValue() == RunSpec.NO_LIMIT
            ? ""
            : " of " + (limit.getKey() + limit.getValue()));
  }

  private void noteLimit(RunEvent event) {
    if (event instanceof RunEvent.FollowUpRequested e) {
      allowedAfter.put(iteration, judged ? e.maxIterations() : 1);
    } else if (event instanceof RunEvent.RunRewound e) {
      allowedAfter.tailMap(e.iteration()).clear();
    }
  }

  void show(RunEvent event) {
    noteLimit(event);
    if (event instanceof RunEvent.RunStarted e) {
      judged = e.spec().team().mode() == Team.Mode.REFLECT;
      allowedAfter.put(0, judged ? e.spec().maxIterations() : 1);
      onlyReviews = e.spec().team().onlyReviews();
      display.log(words(e.spec().team().name()) + ", run " + e.run());
      display.detail("goal: " + words(e.spec().goal()));
      for (Member member : e.spec().team().members()) {
        member
            .model()
            .ifPresent(
                model -> display.detail("model of " + words(member.name()) + ": " + words(model)));
      }
    } else if (event instanceof RunEvent.WorkspaceReady e) {
      display.log(
          (e.site().branch().isPresent() ? "working in " : "working in place, in ")
              + TerminalText.escape(e.site().folder()));
    } else if (event instanceof RunEvent.SetupStarted e) {
      begin(
          "setting up"
              + e.owner().map(member -> " for " + words(member)).orElse("")
              + ": "
              + words(e.command()));
    } else if (event instanceof RunEvent.SetupEnded e) {
      checked("setup '" + words(e.command()) + "'", e.result());
    } else if (event instanceof RunEvent.GateStarted e) {
      begin("checking" + where(e.clean()) + ": " + words(e.gate()));
    } else if (event instanceof RunEvent.GateEnded e) {
      checked(
          (e.iteration() == 0 ? "before any work, " : "")
              + "check '"
              + words(e.gate())
              + "'"
              + where(e.clean()),
          e.result());
    } else if (event instanceof RunEvent.PlanKept) {
      display.log("the workers keep their tasks");
    } else if (event instanceof RunEvent.IterationStarted e) {
      collisions.clear();
      iteration = e.iteration();
      display.log("--- " + place() + " ---");
    } else if (event instanceof RunEvent.MemberTurnRequested e) {
      noticesOfTurn.clear();
      begin(words(e.member()) + " is " + verb(e.purpose()));
      working.put(e.member(), doing);
    } else if (event instanceof RunEvent.MemberActivity e) {
      activity(e.member(), e.event());
    } else if (event instanceof RunEvent.MemberTurnEnded e) {
      turnEnded(e.turn());
    } else if (event instanceof RunEvent.PlanRead e) {
      planRead(e.plan());
    } else if (event instanceof RunEvent.WorkSaved e && e.changed()) {
      display.log(
          e.member()
                  .map(RunProgress::words)
                  .orElse(e.byUser().orElse(false) ? "you" : "the command")
              + " changed files"
              + e.snapshot()
                  .commit()
                  .map(commit -> ", saved as commit " + RunEndText.shorten(commit))
                  .orElse(""));
    } else if (event instanceof RunEvent.IterationEnded e) {
      display.log(
          "iteration "
              + e.iteration()
              + ": "
              + verdict(e.verdict())
              + (e.stalled() ? ", and nothing new came of it" : ""));
      e.reasons().forEach(reason -> display.detail(TerminalText.line(reason, 500)));
    } else if (event instanceof RunEvent.Noticed e) {
      note(e.notice());
    } else if (event instanceof RunEvent.Missed e) {
      display.log("note: " + TerminalText.count(e.count(), "event") + " came too fast to show");
    } else if (event instanceof RunEvent.RunStopping) {
      stopping = true;
      display.logUnlessLive(status());
    } else if (event instanceof RunEvent.RunEnded) {
      sawEnd = true;
    } else if (event instanceof RunEvent.RunResumed) {
      sawEnd = false;
    } else if (event instanceof RunEvent.UsageWaitStarted e) {
      doing = "waiting until " + MOMENT.format(e.until().atZone(ZoneId.systemDefault()));
      display.log(
          words(String.join(", ", e.metBy()))
              + " met a usage limit"
              + (e.resetsAt().isEmpty() ? " with no known reset time; " : "; ")
              + doing
              + " ("
              + Durations.clock(Duration.between(e.since(), e.until()))
              + " in all)");
    } else if (event instanceof RunEvent.UsageWaitEnded) {
      doing = "going on";
      display.log("the wait is over");
    } else {
      showTeamEvent(event);
    }
    display.status(status());
  }

  private void showTeamEvent(RunEvent event) {
    if (event instanceof RunEvent.CollisionFound e) {
      collided(e.collision());
    } else if (event instanceof RunEvent.Surveyed e) {
      e.survey().collisions().forEach(this::collided);
      if (e.survey().collisions().isEmpty() && !collisions.isEmpty()) {
        display.log("radar: nobody collides any more");
      }
    } else if (event instanceof RunEvent.WorkMerged e) {
      display.log("merged the work of " + words(e.member()));
    } else if (event instanceof RunEvent.MergeRefused e) {
      display.log(
          "the work of "
              + words(e.member())
              + " conflicts, and goes back to it: "
              + words(String.join(", ", e.files())));
    } else if (event instanceof RunEvent.CaughtUp e) {
      e.conflict()
          .ifPresent(
              open ->
                  open.problems().stream()
                      .limit(TAIL)
                      .forEach(problem -> display.log("not resolved: " + words(problem))));
    } else if (event instanceof RunEvent.ChangeFound e) {
      e.patch()
          .ifPresent(
              patch ->
                  display.log(
                      patch.whole() && patch.diff().isBlank()
                          ? "note: there is no change since "
                              + words(patch.base())
                              + ", so the review cannot approve; see --base"
                          : "reviewing the change since "
                              + words(patch.base())
                              + ", from commit "
                              + RunEndText.shorten(patch.from())));
    } else if (event instanceof RunEvent.FindingsMerged e) {
      display.log(
          "the review, from "
              + e.report().okCount()
              + " of "
              + TerminalText.count(e.report().reviewers().size(), "reviewer")
              + ": "
              + e.report().verdict().label());
    } else if (event instanceof RunEvent.WorkspaceRebuilt e) {
      display.log(
          e.owner().map(member -> "the worktree of " + words(member)).orElse("the run's worktree")
              + " was gone, and is made anew from its last save");
    } else if (event instanceof RunEvent.WorkspaceMoved e) {
      display.log("a workspace has moved to " + TerminalText.line(e.folder(), 500));
    } else if (event instanceof RunEvent.RunRewound e) {
      display.log("rewound to the start of iteration " + e.iteration());
    } else if (event instanceof RunEvent.UserAnswered e) {
      answered(e);
    } else if (event instanceof RunEvent.FollowUpRequested e) {
      stopping = false;
      display.log("the team is told: " + TerminalText.line(e.instruction(), 1000));
    } else if (event instanceof RunEvent.UsersWorkMerged e) {
      display.log(
          e.conflict()
              .map(open -> "your work conflicts in " + words(String.join(", ", open.files())))
              .orElse("merged your work"));
    }
  }

  private void answered(RunEvent.UserAnswered answer) {
    if (!answer.text().isBlank()) {
      display.log("you answered: " + words(answer.text()));
    }
    if (answer.allowsAll()) {
      display.log("you allowed any edit to the checks");
    } else if (!answer.allowed().isEmpty()) {
      display.log(
          "you allowed the edits to " + words(String.join(", ", answer.allowed().keySet())));
    }
  }

  private void collided(RadarSurvey.Collision collision) {
    if (collisions.add(collision)) {
      display.log(
          "radar: "
              + words(collision.memberA())
              + " and "
              + words(collision.memberB())
              + " collide");
      collision.places().stream().limit(TAIL).forEach(place -> display.detail(words(place)));
    }
  }

  private void begin(String what) {
    doing = what;
    if (!inheritsTurn) {
      display.logUnlessLive(what);
    }
    inheritsTurn = false;
  }

  /** Nothing, for a check in the team's workspace. */
  private static String where(Optional<RunEvent.CleanRun> clean) {
    return clean
        .map(RunEvent.CleanRun::restored)
        .map(
            restored ->
                " on a clean checkout"
                    + (restored.isEmpty()
                        ? ""
                        : " without the edits to " + words(String.join(", ", restored))))
        .orElse("");
  }

  private void checked(String what, CheckResult result) {
    display.log(what + (result.passed() ? " passed" : " failed: " + words(result.summary())));
    if (!result.passed()) {
      TerminalText.tail(result.output(), TAIL).forEach(display::detail);
    }
  }

  /** A member's notice comes as it is made, and again from the run when the turn has ended. */
  private void note(String notice) {
    if (noticesOfTurn.add(notice)) {
      display.log("note: " + TerminalText.line(notice, 1000));
    }
  }

  private void activity(String name, SessionEvent event) {
    String member = words(name);
    if (event instanceof SessionEvent.ToolStarted e) {
      tool(member, e.call());
    } else if (event instanceof SessionEvent.ToolUpdated e) {
      tool(member, e.call());
    } else if (event instanceof SessionEvent.ToolEnded e) {
      openTools.remove(new Call(member, e.callId()));
    } else if (event instanceof SessionEvent.NoticeTold e) {
      display.log(member + " is told: " + words(e.text().lines().findFirst().orElse("")));
    } else if (event instanceof SessionEvent.Noticed e) {
      note(name + ": " + e.notice());
    } else if (event instanceof SessionEvent.RetryScheduled e) {
      closeTools(member);
      display.log(
          member
              + " tries again in "
              + Durations.clock(e.delay())
              + ", after: "
              + TerminalText.line(e.reason(), 500));
    } else if (event instanceof SessionEvent.PermissionDenied e) {
      display.log(
          member + " was denied '" + title(e.denial().call()) + "': " + words(e.denial().reason()));
    }
  }

  private void tool(String member, ToolCall call) {
    String title = title(call);
    if (!title.equals(openTools.put(new Call(member, call.id()), title))) {
      display.logUnlessLive(member + " > " + title);
    }
  }

  private void closeTools(String member) {
    openTools.keySet().removeIf(call -> call.member().equals(member));
  }

  private void turnEnded(MemberTurn turn) {
    String member = words(turn.member());
    doing = member + " has finished";
    working.remove(turn.member());
    closeTools(member);
    if (turn.outcome() == TurnOutcome.INTERRUPTED) {
      display.log(
          member
              + "'s turn was interrupted when the last host stopped"
              + (stopping ? "" : "; it is given again"));
    } else if (turn.outcome() != TurnOutcome.COMPLETED) {
      display.log(
          member
              + "'s turn ended as "
              + turn.outcome().label()
              + ": "
              + TerminalText.line(turn.result().reason(), 1000));
    } else if (turn.purpose() != MemberTurn.Purpose.PLAN) {
      List<String> said =
          TerminalText.tail(VERDICT_MARKER.matcher(turn.text()).replaceAll(""), TAIL);
      display.log(member + (said.isEmpty() ? " finished" : " says:"));
      said.forEach(display::detail);
    }
  }

  private void planRead(Plan plan) {
    display.log(plan.assignments().isEmpty() ? "the plan gave nobody a task" : "the plan:");
    plan.assignments().forEach(task -> display.detail(words(task.worker() + ": " + task.task())));
    plan.problems().stream().limit(TAIL).forEach(problem -> display.detail(words(problem)));
  }

  private static String verb(MemberTurn.Purpose purpose) {
    return switch (purpose) {
      case PLAN -> "planning";
      case WORK -> "working";
      case JUDGE -> "judging";
      case SUMMARY -> "summing up";
      case NUDGE -> "mending a collision";
      case RESOLVE -> "resolving a conflict";
      case MESSAGE -> "reading a message";
      case REVIEW -> "going on with its review";
      case VERDICT -> "being asked for a clear verdict";
      case MEND -> "mending a failed check";
    };
  }

  private String verdict(RunEvent.IterationVerdict verdict) {
    return switch (verdict) {
      case COMPLETE -> judged ? "the goal is met" : "finished";
      case NEEDS_WORK -> "more work is needed";
      case OVERRIDDEN -> "the verdict of complete was overridden";
      case FAILED -> "failed";
      case SENT_BACK -> "sent back to the workers";
    };
  }

  private static String title(ToolCall call) {
    return TerminalText.line(call.title(), 120);
  }

  private static String words(String text) {
    return TerminalText.line(text, 200);
  }
}
