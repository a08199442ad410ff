package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.orchestration.Instruction;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = {
      "Go on with a run whose process died, or that a usage limit or a full disk stopped.",
      "No finished turn is repeated.",
      "An ended run goes on from its work, given --instruction, --comment or --resolve-conflicts;",
      "a blocked one also from --allow-test-changes.",
      "With --from, take any run back to the start of an iteration first.",
      "With --temporal, follow a fleet's run.",
      "Its goal, limits, budgets, policy and checks are those that it began with."
    },
    customSynopsis = "muster resume RUN --agent [MEMBER=]CMD [OPTIONS]",
    sortOptions = false)
final class ResumeCommand implements Callable<Integer> {
  private static final Pattern COMMENT = Pattern.compile("(?s)(.+?):(-?)([0-9]{1,9}):(.*)");

  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin AgentOptions agents = new AgentOptions();
  @Mixin WaitOptions waits = new WaitOptions();
  @Mixin FleetOptions fleet = new FleetOptions();

  @Parameters(paramLabel = "RUN", description = "The run's id, as 'muster runs' lists it.")
  String id = "";

  @Option(
      names = "--team",
      order = 10,
      paramLabel = "NAME",
      description = "Refuse the run unless it began with this team's roster.")
  @Nullable String teamName;

  @Option(
      names = "--from",
      order = 11,
      paramLabel = "N",
      description =
          "Rewind the run, its conversations and its worktrees to the start of iteration N.")
  @Nullable Integer from;

  @Option(
      names = "--instruction",
      order = 12,
      paramLabel = "TEXT",
      description =
          "What an ended run is to do next, or the answer to a blocked one; with --from, what the team should do differently.")
  @Nullable String instruction;

  @Option(
      names = "--comment",
      order = 13,
      paramLabel = "PATH:LINE:TEXT",
      description =
          "A comment on a line of the run's change; -LINE for one that it removed. Repeatable.")
  List<String> comments = new ArrayList<>();

  @Option(
      names = "--resolve-conflicts",
      order = 14,
      description =
          "Merge your checkout into the run's work, and have the team resolve what conflicts.")
  boolean resolveConflicts;

  @Option(
      names = "--allow-test-changes",
      order = 15,
      description = "Allow the edits to tests that a blocked run shows; for a follow-up, any.")
  boolean allowTestChanges;

  ResumeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (from != null && allowTestChanges) {
      throw new IllegalArgumentException(
          "--allow-test-changes allows a blocked run's edits, which --from takes back; keep one");
    }
    if (from != null && (!comments.isEmpty() || resolveConflicts)) {
      throw new IllegalArgumentException(
          "--comment and --resolve-conflicts are about the run's work, which --from takes back; keep one");
    }
    Optional<Instruction> next = from == null ? instruction() : Optional.empty();
    if ((from != null || next.isPresent()) && teamName != null) {
      throw new IllegalArgumentException(
          (from != null ? "--from" : "--instruction")
              + " keeps the run's own team; leave --team out");
    }
    if (fleet.isGiven()) {
      return attach(next);
    }
    Optional<Team> expected =
        Optional.ofNullable(teamName)
            .map(name -> Presets.of(common.project()).withUserAgents().find(name));
    RunWatcher watcher = new RunWatcher(terminal, common.project(), common.json);
    try (Muster muster = agents.open(common)) {
      RunSummary run = find(muster);
      RunSpec spec =
          run.started()
              .orElseThrow(
                  () ->
                      new MusterException(
                          "run " + id + " cannot be read: " + run.problem().orElseThrow()))
              .spec();
      agents.requirePolicy(spec.permissions());
      Team team = expected.orElse(spec.team());
      RunOptions options = options(waits.apply(agents.forTeam(team)), watcher);
      boolean blocked = run.outcome().equals(Optional.of(RunOutcome.BLOCKED));
      boolean staysEnded =
          from == null && next.isEmpty() && (blocked ? !allowTestChanges : run.isOver());
      if (allowTestChanges && !blocked && !run.isOver() && next.isEmpty()) {
        terminal.err().println("The run is not blocked, so --allow-test-changes allows nothing.");
      }
      return watcher
          .on(muster)
          .watchResumed(
              () -> goOn(muster, team, next, options),
              RunHints.of(common, agents.words()),
              staysEnded);
    }
  }

  private RunOptions options(RunOptions.Builder options, RunWatcher watcher) {
    return options.permissionHandler(watcher.prompt()).allowTestChanges(allowTestChanges).build();
  }

  private Optional<Instruction> instruction() {
    if (instruction == null && comments.isEmpty() && !resolveConflicts) {
      return Optional.empty();
    }
    Instruction.Builder next =
        Instruction.builder().text(Objects.requireNonNullElse(instruction, ""));
    comments.stream().map(ResumeCommand::comment).forEach(next::comment);
    return Optional.of((resolveConflicts ? next.mergeUsersWork() : next).build());
  }

  private static Instruction.LineComment comment(String given) {
    Matcher parts = COMMENT.matcher(given);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "--comment is '" + TerminalText.line(given, 60) + "'; write it as PATH:LINE:TEXT");
    }
    return new Instruction.LineComment(
        parts.group(1),
        Integer.parseInt(parts.group(3)),
        !parts.group(2).isEmpty(),
        parts.group(4).strip());
  }

  private Run goOn(Muster muster, Team team, Optional<Instruction> next, RunOptions options) {
    if (from != null) {
      return muster.rewind(id, from, Objects.requireNonNullElse(instruction, ""), options);
    }
    return next.isEmpty() ? muster.resume(id, team, options) : muster.goOn(id, next.get(), options);
  }

  private int attach(Optional<Instruction> next) {
    agents.requireNoneOfAWorkers();
    if (from != null
        || teamName != null
        || !agents.models.isEmpty()
        || agents.permissions != null) {
      throw new IllegalArgumentException(
          "--team, --model, --permissions or --from does not go with --temporal, which only follows the run");
    }
    if (!comments.isEmpty() || resolveConflicts) {
      throw new IllegalArgumentException(
          "a fleet's run takes only an answer; leave --comment and --resolve-conflicts out");
    }
    if (waits.isGiven()) {
      throw new IllegalArgumentException(
          "a fleet's run waits as it was told when it began; leave --max-wait and --no-wait out");
    }
    RunWatcher watcher = new RunWatcher(terminal, common.project(), common.json).onFleet();
    RunOptions options = options(RunOptions.builder(), watcher);
    return new FleetClient(terminal, common, fleet)
        .watch(
            joined ->
                next.isEmpty()
                    ? joined.attach(id, options)
                    : joined.answer(id, next.get().text(), options),
            watcher::watch);
  }

  private RunSummary find(Muster muster) {
    return muster.runs().stream()
        .filter(run -> run.run().equals(id))
        .findFirst()
        .orElseThrow(() -> notFound(muster));
  }

  private MusterException notFound(Muster muster) {
    if (common.damage().isEmpty()) {
      try {
        muster.report(id, false);
      } catch (UnknownIdException nowhere) {
        // Worded below.
      } catch (MusterException anotherProjects) {
        return anotherProjects;
      }
    }
    return new MusterException(
        "there is no run '"
            + TerminalText.line(id, 100)
            + "' in this journal; "
            + common.damage().orElse("'muster runs' lists them"));
  }
}
