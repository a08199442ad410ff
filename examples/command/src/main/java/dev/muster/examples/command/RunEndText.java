package dev.muster.examples.command;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.review.ReportFormat;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's last lines: why it ended, and what to do with its work. */
final class RunEndText {
  private final List<String> lines = new ArrayList<>();
  private final Path project;

  private RunEndText(Path project) {
    this.project = project;
  }

  /**
   * {@code untrackedFiles} says whether the worktree may hold copies of the user's files, or what a
   * setup or verify command left.
   */
  static List<String> of(RunResult result, Path project, boolean untrackedFiles, Duration elapsed) {
    RunEndText summary = new RunEndText(project);
    summary.ending(result, elapsed);
    summary.answer(result);
    summary.work(result);
    summary.addWhatIsLeft(result, untrackedFiles);
    return List.copyOf(summary.lines);
  }

  /** For a run whose worktrees are on a worker. */
  static List<String> ofFleet(RunResult result, Path project, Duration elapsed) {
    RunEndText summary = new RunEndText(project);
    summary.ending(result, elapsed);
    summary.answer(result);
    summary.work(result);
    if (result.branch().isPresent()) {
      summary.lines.add("'muster clean " + result.run() + "' on its worker removes the worktrees.");
    }
    return List.copyOf(summary.lines);
  }

  /** For a run that a usage limit stopped, or a failure that may pass. */
  static List<String> resumable(
      RunResult result, Path project, List<String> command, Duration elapsed) {
    RunEndText summary = new RunEndText(project);
    summary.ending(result, elapsed);
    if (result.outcome() == RunOutcome.USAGE_LIMITED) {
      summary.lines.add("Its work is kept. Once the limit has reset, it can be resumed:");
    } else {
      summary.lines.add("Its work is kept. Once the cause is mended, it can be resumed:");
    }
    summary.lines.add("  " + TerminalText.command(command));
    return List.copyOf(summary.lines);
  }

  static String shorten(String commit) {
    return commit.substring(0, Math.min(commit.length(), 10));
  }

  private void ending(RunResult result, Duration elapsed) {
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
    TerminalText.lines(result.reason()).forEach(line -> lines.add("  " + line));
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

  /** Where no judge has the last word, what the team said may be all that it was asked for. */
  private void answer(RunResult result) {
    List<MemberTurn> turns =
        result.turns().stream().filter(turn -> turn.usageLimit().isEmpty()).toList();
    if (result.outcome() == RunOutcome.COMPLETED
        && turns.stream().noneMatch(turn -> turn.purpose() == MemberTurn.Purpose.JUDGE)) {
      boolean led = turns.get(0).purpose() == MemberTurn.Purpose.PLAN;
      String lead = turns.get(0).member();
      boolean summed =
          turns.stream().anyMatch(turn -> turn.purpose() == MemberTurn.Purpose.SUMMARY);
      for (MemberTurn turn : turns) {
        if (led
            ? turn.member().equals(lead)
                && (!summed || turn.purpose() == MemberTurn.Purpose.SUMMARY)
            : turn.purpose() == MemberTurn.Purpose.WORK) {
          lines.add(TerminalText.escape(turn.member()) + " says:");
          TerminalText.lines(turn.text().strip()).forEach(line -> lines.add("  " + line));
          lines.add("");
        }
      }
    }
    result
        .teamReview()
        .ifPresent(
            report -> {
              lines.addAll(TerminalText.lines(ReportFormat.MARKDOWN.write(report).strip()));
              lines.add("");
            });
  }

  private void work(RunResult result) {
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
      lines.add("Look at it:");
      git("diff", shorten(result.base().orElseThrow()) + ".." + branch);
      lines.add("Merge it:");
      git("merge", branch);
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

  private void addWhatIsLeft(RunResult result, boolean untrackedFiles) {
    if (result.branch().isEmpty()) {
      return;
    }
    String branch = result.branch().orElseThrow();
    String worktree = result.workspace().orElseThrow();
    // A run may have failed at saving, and then its worktree holds the only copy of the work.
    boolean failed = result.outcome() == RunOutcome.FAILED;
    if (!result.worktrees().isEmpty()) {
      lines.add(
          "'muster clean "
              + result.run()
              + "' removes the worktrees, and keeps unmerged branches.");
      return;
    }
    lines.add(
        result.changed()
            ? "Remove the worktree, and keep the branch:"
            : "Remove the worktree and its branch:");
    if (untrackedFiles && !failed) {
      git("worktree", "remove", "--force", worktree);
    } else {
      git("worktree", "remove", worktree);
    }
    if (!result.changed()) {
      git("branch", "-d", branch);
    }
  }

  private void git(String... arguments) {
    lines.add(
        "  "
            + TerminalText.command(
                Stream.concat(Stream.of("git", "-C", project.toString()), Stream.of(arguments))
                    .toList()));
  }
}
