package dev.muster.examples.command;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.FileTally;
import dev.muster.review.ReportFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A run's last lines: why it ended, and what to do with its work. */
final class RunEndText {
  private static final int MOST_LISTED = 20;

  private final List<String> lines = new ArrayList<>();
  private final RunResult result;
  private final List<FileTally> files;
  private final Path project;
  private final RunHints hints;

  RunEndText(
      RunResult result, List<FileTally> files, Path project, RunHints hints, Duration elapsed) {
    this.result = result;
    this.files = files;
    this.project = project;
    this.hints = hints;
    ending(elapsed);
  }

  List<String> ofThisMachine() {
    if (!resumable()) {
      work(hints.resume(result.run()));
      if (result.branch().isPresent()) {
        lines.add("When you are done, clean up; work that you do not have is kept:");
        lines.add("  " + hints.line("clean", result.run()));
      }
    }
    return List.copyOf(lines);
  }

  /** For a run whose worktrees are on a worker, and which takes no follow-up. */
  List<String> ofFleet() {
    if (!resumable()) {
      work(Optional.empty());
      if (result.branch().isPresent()) {
        lines.add("'muster clean " + result.run() + "' on its worker removes the worktrees.");
      }
    }
    return List.copyOf(lines);
  }

  /**
   * Whether it is blocked, a usage limit stopped it or its failure may pass; and if so, says so.
   */
  private boolean resumable() {
    Optional<String> command = hints.resume(result.run()).filter(any -> result.canBeResumed());
    if (command.isEmpty()) {
      return false;
    }
    if (result.outcome() == RunOutcome.BLOCKED) {
      blocked(command.get());
      return true;
    }
    evidence();
    lines.add(
        result.outcome() == RunOutcome.USAGE_LIMITED
            ? "Its work is kept. Once the limit has reset, it can be resumed:"
            : "Its work is kept. Once the cause is mended, it can be resumed:");
    lines.add("  " + command.get());
    return true;
  }

  static String shorten(String commit) {
    return commit.substring(0, Math.min(commit.length(), 10));
  }

  private void ending(Duration elapsed) {
    String usage =
        result.usage().map(used -> ", " + TerminalText.count(used.tokens(), "token")).orElse("");
    lines.add(
        "Run "
            + result.run()
            + " ended: "
            + result.outcome().label()
            + " ("
            + TerminalText.count(result.iterations(), "iteration")
            + ", "
            + Durations.clock(elapsed)
            + usage
            + ")");
    // A question is shown whole, and the reason only repeats it.
    if (result.question().isEmpty()) {
      indent(result.reason());
    }
    long denied = result.turns().stream().mapToLong(turn -> turn.result().denials().size()).sum();
    if (denied > 0) {
      lines.add(
          "  "
              + TerminalText.count(denied, "permission request")
              + (denied == 1 ? " was" : " were")
              + " denied; see --permissions");
    }
    if (result.turns().stream()
        .anyMatch(turn -> turn.result().reason().contains("cannot use the model"))) {
      lines.add("  Name a model that the agent has with --model [MEMBER=]NAME, or pass over");
      lines.add("  the team's models with --no-team-models.");
    }
    result.turns().stream().flatMap(turn -> signIn(turn).stream()).forEach(lines::add);
    result
        .turns()
        .forEach(
            turn ->
                turn.result()
                    .takenBack()
                    .ifPresent(
                        back ->
                            lines.add(
                                "  The changes that "
                                    + TerminalText.escape(turn.member())
                                    + " made to "
                                    + TerminalText.line(String.join(", ", back.paths()), 200)
                                    + " were taken back, and are kept in "
                                    + TerminalText.escape(back.keptIn()))));
    lines.add("");
  }

  private static List<String> signIn(MemberTurn turn) {
    List<String> ways = new ArrayList<>();
    if (turn.result().cause().orElse(null) instanceof FailureCause.SignInNeeded needed
        && !needed.methods().isEmpty()) {
      ways.add("  Ways to sign in to the agent of " + TerminalText.escape(turn.member()) + ":");
      needed
          .methods()
          .forEach(
              way ->
                  ways.add(
                      "    "
                          + TerminalText.line(
                              way.name()
                                  + " ("
                                  + way.id()
                                  + ")"
                                  + (way.description().isBlank() ? "" : ": " + way.description()),
                              300)));
    }
    return ways;
  }

  private void blocked(String command) {
    Evidence evidence = result.evidence();
    lines.add("It needs you:");
    indent(result.question().orElseThrow());
    lines.add("");
    for (CheckEdit edit : evidence.editsToAllow()) {
      lines.add(
          (edit.added() ? "The new file " : "The edit to ")
              + TerminalText.escape(edit.path())
              + ":");
      indent(edit.diff());
      lines.add("");
    }
    evidence();
    lines.add(
        result
            .branch()
            .map(branch -> "Its work is kept on the branch " + branch)
            .orElse("Its work is kept in your checkout."));
    if (evidence.editsToAllow().isEmpty() && evidence.conflictMarkers().isEmpty()) {
      lines.add("Answer, and it goes on:");
    } else {
      lines.add("Allow these edits, and it goes on:");
      lines.add("  " + command + " --allow-test-changes");
      lines.add("Or say what the team should do instead:");
    }
    lines.add("  " + command + " --instruction 'YOUR ANSWER'");
  }

  /** What Muster saw itself. */
  private void evidence() {
    Evidence evidence = result.evidence();
    int before = lines.size();
    if (!files.isEmpty()) {
      lines.add(TerminalText.count(files.size(), "file") + " changed:");
      list(files, RunEndText::describe);
    }
    if (!evidence.checks().isEmpty()) {
      lines.add("Checks:");
      list(evidence.checks(), RunEndText::describe);
      if (result.branch().isEmpty()) {
        lines.add(
            "  A run in place has no proof: only a branch can be checked on a clean checkout.");
      }
    }
    if (!evidence.changedChecks().isEmpty()) {
      lines.add("Changed files that the checks are made of:");
      list(evidence.changedChecks(), TerminalText::escape);
    }
    if (lines.size() > before) {
      lines.add("");
    }
  }

  private static String describe(FileTally file) {
    return TerminalText.escape(file.path()) + "  +" + file.added() + " -" + file.removed();
  }

  private static String describe(CheckEvidence check) {
    String where = check.onCleanCheckout() ? " on a clean checkout" : " in the workspace";
    String how = " (" + TerminalText.line(check.summary(), 200) + ")";
    return TerminalText.line(check.name(), 200)
        + ": "
        + switch (check.status()) {
          case PASSED -> "passed" + where;
          case FAILED -> "failed" + where + how;
          case FAILED_ON_CLEAN_CHECKOUT -> "passed in the workspace, but failed" + where + how;
          case NEEDS_CHECK_EDITS -> "passes only with the team's edits to it";
          case FLAKY -> "both passed and failed" + where;
          case TIMED_OUT -> "ran out of time" + where;
          case MISSING -> "could not be run" + where + how;
          case SETUP_FAILED -> "its clean checkout could not be set up" + how;
        }
        + (check.failedBeforeWork() ? "; it failed before the work" : "");
  }

  private <T> void list(List<T> items, Function<T, String> line) {
    items.stream().limit(MOST_LISTED).forEach(item -> lines.add("  " + line.apply(item)));
    if (items.size() > MOST_LISTED) {
      lines.add("  and " + (items.size() - MOST_LISTED) + " more");
    }
  }

  private void indent(String text) {
    TerminalText.lines(text).forEach(line -> lines.add("  " + line));
  }

  /**
   * What the team said may be all that it was asked for. A review stands for its reviewers' words.
   */
  private void answer() {
    boolean summed =
        result.turns().stream().anyMatch(turn -> turn.purpose() == MemberTurn.Purpose.SUMMARY);
    if (result.answer().isPresent() && (summed || result.teamReview().isEmpty())) {
      lines.add(
          result.outcome() == RunOutcome.COMPLETED
              ? "The team's answer:"
              : "The team's last word:");
      indent(result.answer().get());
      lines.add("");
    }
    result
        .teamReview()
        .ifPresent(
            report -> {
              lines.addAll(TerminalText.lines(ReportFormat.MARKDOWN.write(report).strip()));
              lines.add("");
            });
  }

  /** {@code goOn} is the command that takes a follow-up, if the run can have one. */
  private void work(Optional<String> goOn) {
    answer();
    evidence();
    boolean failed = result.outcome() == RunOutcome.FAILED;
    if (!result.changed()) {
      lines.add(failed ? "No change was saved." : "Nothing changed.");
    }
    if (result.branch().isEmpty()) {
      if (result.changed()) {
        lines.add("The work is in your checkout; Muster committed nothing. Look at it:");
        git("status", "--short");
        git("diff", "HEAD");
      }
      return;
    }
    String branch = result.branch().orElseThrow();
    if (result.changed()) {
      String work = result.outcome() == RunOutcome.COMPLETED ? "The work" : "The unfinished work";
      lines.add(work + " is on the branch " + branch);
      lines.add("See it:");
      lines.add("  " + hints.line("diff", result.run()));
      lines.add("Apply it to your files; with --commit, as one commit of yours:");
      lines.add("  " + hints.line("apply", result.run()));
      goOn.ifPresent(
          command -> {
            lines.add("Go on from it:");
            lines.add("  " + command + " --instruction 'WHAT NEXT'");
          });
    }
    result
        .worktrees()
        .forEach(
            (member, site) -> {
              if (result.unmerged().contains(member)) {
                lines.add(
                    "The work of "
                        + TerminalText.escape(member)
                        + " is not merged, and is on the branch "
                        + site.branch().orElseThrow());
              }
            });
  }

  private void git(String... arguments) {
    lines.add(
        "  "
            + TerminalText.command(
                Stream.concat(Stream.of("git", "-C", project.toString()), Stream.of(arguments))
                    .toList()));
  }
}
