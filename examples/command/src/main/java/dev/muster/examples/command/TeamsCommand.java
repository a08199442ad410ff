package dev.muster.examples.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "teams",
    description = "List the built-in teams, your own and the repository's, with any problems.",
    sortOptions = false)
final class TeamsCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(names = "--show", paramLabel = "NAME", description = "Show one team, with its prompts.")
  @Nullable String show;

  @Option(names = "--save", paramLabel = "NAME", description = "Save a team as your own.")
  @Nullable String save;

  @Option(
      names = "--export",
      paramLabel = "NAME",
      description = "Write a team as the project's .squad folder.")
  @Nullable String export;

  @Option(names = "--as", paramLabel = "NAME", description = "The name to save or export it under.")
  @Nullable String as;

  @Option(names = "--delete", paramLabel = "NAME", description = "Delete a team of your own.")
  @Nullable String delete;

  @Option(
      names = "--from",
      paramLabel = "SOURCE",
      description = "With --delete: user, or repo for the whole Squad folder. Default: user.")
  @Nullable String from;

  @Mixin UserTeams userTeams = new UserTeams();

  @Mixin CommonOptions common = new CommonOptions();

  TeamsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    checkUsage();
    Presets presets = userTeams.presets(common.project());
    if (save != null) {
      Team team = renamed(presets.find(save));
      presets.save(team);
      say("Saved '" + team.name() + "' in " + presets.userFile());
    } else if (export != null) {
      Team team = renamed(presets.find(export));
      say("Wrote '" + team.name() + "' to " + presets.export(team));
    } else if (delete != null) {
      delete(presets, delete);
    }
    TeamChoice.hint(common.project()).ifPresent(hint -> say("note: " + hint));
    Optional<Team> only = Optional.ofNullable(show).map(presets::find);
    Presets.Listing listing = presets.list();
    List<Preset> teams =
        listing.presets().stream()
            .filter(preset -> only.isEmpty() || preset.team().name().equals(only.get().name()))
            .toList();
    List<Presets.Problem> problems = only.map(listing::problemsOf).orElseGet(listing::problems);
    if (common.json) {
      terminal.out().println(json(teams, problems));
    } else {
      only.ifPresentOrElse(this::printWhole, () -> printTable(teams));
      printProblems(problems);
    }
    return ExitCodes.SUCCESS;
  }

  private void checkUsage() {
    if (Stream.of(show, save, export, delete).filter(Objects::nonNull).count() > 1) {
      throw new IllegalArgumentException("give only one of --show, --save, --export and --delete");
    }
    if (as != null && save == null && export == null) {
      throw new IllegalArgumentException("--as goes with --save or --export");
    }
    if (from != null && delete == null) {
      throw new IllegalArgumentException("--from goes with --delete");
    }
  }

  private Team renamed(Team team) {
    return as == null ? team : team.withName(as);
  }

  private void delete(Presets presets, String name) {
    Preset.Source source = from == null ? Preset.Source.USER : Preset.Source.parse(from);
    if (!presets.delete(source, name)) {
      String known =
          presets.list().presets().stream()
              .filter(preset -> preset.source() == source && preset.deletable())
              .map(preset -> preset.team().name())
              .collect(joining(", "));
      throw new IllegalArgumentException(
          "there is no "
              + source.label()
              + " team named '"
              + name
              + "'"
              + (known.isEmpty() ? "" : "; give the whole name of one of: " + known)
              + (from == null ? "; for the repository's, add --from repo" : ""));
    }
    say("Deleted '" + name + "'");
  }

  private void say(String news) {
    terminal.err().println(TerminalText.escape(news));
  }

  private static String json(List<Preset> presets, List<Presets.Problem> problems) {
    ObjectNode json = CommandJson.object();
    ArrayNode teams = json.putArray("teams");
    for (Preset preset : presets) {
      ArrayNode members =
          teams
              .addObject()
              .put("name", preset.team().name())
              .put("source", preset.source().label())
              .put("mode", preset.team().mode().label())
              .putArray("members");
      for (Member worker : preset.team().workers()) {
        members.addObject().put("name", worker.name()).put("prompt", worker.prompt());
      }
    }
    ArrayNode list = json.putArray("problems");
    problems.forEach(one -> list.addObject().put("path", one.path()).put("message", one.message()));
    return CommandJson.write(json);
  }

  private void printTable(List<Preset> presets) {
    int width =
        presets.stream()
            .mapToInt(one -> TerminalText.escape(one.team().name()).length())
            .max()
            .orElse(4);
    String row = "%-" + width + "s  %-8s  %-12s  %s%n";
    terminal.out().format(Locale.ROOT, row, "TEAM", "SOURCE", "MODE", "WORKERS");
    for (Preset preset : presets) {
      Team team = preset.team();
      String workers = String.join(", ", team.workers().stream().map(Member::name).toList());
      terminal
          .out()
          .format(
              Locale.ROOT,
              row,
              TerminalText.escape(team.name()),
              preset.source().label(),
              team.mode().label(),
              TerminalText.escape(workers));
    }
  }

  private void printWhole(Team team) {
    print(team.name());
    print("Mode: " + team.mode().label());
    print("Worktrees: " + team.worktrees().label());
    print("Iteration limit: " + team.maxIterations());
    if (team.workersOnCall()) {
      print("Workers: on call");
    }
    team.approver().ifPresent(name -> print("Approver: " + name));
    for (Member member : team.members()) {
      printBlock(
          member.name()
              + member.model().map(model -> " (" + model + ")").orElse("")
              + (member.tools() ? "" : " (no tools)")
              + member.permissions().map(limit -> " (" + limit.label() + ")").orElse("")
              + (member.description().isBlank()
                  ? ""
                  : ": " + TerminalText.line(member.description(), 200)),
          member.prompt());
    }
    if (!team.routing().isBlank()) {
      printBlock("Routing", team.routing());
    }
    if (!team.sharedContext().isBlank()) {
      printBlock("Shared context", team.sharedContext());
    }
  }

  private void printProblems(List<Presets.Problem> problems) {
    if (!problems.isEmpty()) {
      print("");
      print(TerminalText.count(problems.size(), "problem") + ":");
      problems.forEach(problem -> print("  " + problem.path() + ": " + problem.message()));
    }
  }

  private void printBlock(String title, String text) {
    print("");
    print(title);
    TerminalText.lines(text).forEach(line -> print(("    " + line).stripTrailing()));
  }

  private void print(String line) {
    terminal.out().println(TerminalText.escape(line));
  }
}
