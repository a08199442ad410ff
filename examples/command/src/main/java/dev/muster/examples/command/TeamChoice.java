package dev.muster.examples.command;

import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which team runs, and on what. */
final class TeamChoice {
  @Option(
      names = "--team",
      order = 10,
      paramLabel = "NAME",
      description =
          "The team, as 'muster teams' lists it. Default: implement-and-challenge, whose members are orchestrator, implementer and challenger.")
  @Nullable String name;

  @Option(
      names = "--no-team-models",
      order = 4,
      description = "Pass over the models that the team names, and let each agent choose.")
  boolean noModels;

  @Option(
      names = "--base",
      order = 13,
      paramLabel = "REF",
      description =
          "For a team of reviewers: review what HEAD has added since REF. Default: the default branch.")
  @Nullable String base;

  @Mixin UserTeams userTeams = new UserTeams();

  /** The team, and a line for each thing that the user should know of it before it runs. */
  record Chosen(Team team, List<String> notes) {}

  /** A run works on the whole repository, so from a folder in it one would expect its teams too. */
  static Optional<String> hint(Path project) {
    return Stream.iterate(project, Objects::nonNull, Path::getParent)
        .filter(folder -> Files.exists(folder.resolve(".git")))
        .findFirst()
        .filter(root -> !root.equals(project))
        .map(
            root ->
                "team files are read from this folder only, so for the repository's add -C "
                    + root);
  }

  Chosen choose(Path project) {
    if (name == null) {
      return new Chosen(Teams.implementAndChallenge(), List.of());
    }
    Presets presets = userTeams.presets(project);
    Team team;
    try {
      team = presets.find(name);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          hint(project).map(hint -> hint + "; ").orElse("") + e.getMessage(), e);
    }
    return new Chosen(
        team,
        presets.list().problemsOf(team).stream()
            .map(problem -> "problem: " + problem.path() + ": " + problem.message())
            .toList());
  }

  void apply(RunOptions.Builder options) {
    if (noModels) {
      options.noTeamModels();
    }
    if (base != null) {
      options.base(base);
    }
  }
}
