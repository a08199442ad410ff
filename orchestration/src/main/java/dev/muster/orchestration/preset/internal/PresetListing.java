package dev.muster.orchestration.preset.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.preset.internal.LoadedPresets.PresetValue;
import dev.muster.orchestration.preset.internal.LoadedPresets.ProblemValue;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The teams of every source together, one for each name. */
public record PresetListing(List<Preset> presets, List<Presets.Problem> problems)
    implements Presets.Listing {
  private static final int MOST_REASONS = 3;

  public static PresetListing read(UserTeamsFile user, Optional<Path> userAgents, RepoTeams repo) {
    Map<String, Preset> presets = new LinkedHashMap<>();
    List<Presets.Problem> problems = new ArrayList<>();
    for (Team team : Teams.builtIn()) {
      presets.put(
          Names.key(team.name()),
          new PresetValue(team, Preset.Source.BUILT_IN, Optional.empty(), false));
    }
    List<LoadedPresets> sources = new ArrayList<>(List.of(user.read()));
    userAgents.map(AgentFolders::ofUser).ifPresent(sources::add);
    sources.addAll(repo.read());
    for (LoadedPresets loaded : sources) {
      problems.addAll(loaded.problems());
      for (Preset preset : loaded.presets()) {
        String name = preset.team().name();
        Preset first = presets.putIfAbsent(Names.key(TeamNames.builtIn(name).orElse(name)), preset);
        if (first != null) {
          problems.add(nameTaken(preset, first));
        }
      }
    }
    return new PresetListing(List.copyOf(presets.values()), List.copyOf(problems));
  }

  private static ProblemValue nameTaken(Preset hidden, Preset first) {
    return new ProblemValue(
        hidden.path().orElse(""),
        "the team '"
            + hidden.team().name()
            + "' is named like the "
            + first.source().label()
            + " team '"
            + first.team().name()
            + "', which stays; rename it",
        Optional.of(hidden.team().name()));
  }

  public Team find(String name) {
    List<Team> alike =
        presets.stream()
            .map(Preset::team)
            .filter(team -> TeamNames.alike(team.name(), name))
            .toList();
    return alike.stream()
        .filter(team -> alike.size() == 1 || TeamNames.same(team.name(), name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(notFoundMessage(name, alike)));
  }

  @Override
  public List<Presets.Problem> problemsOf(Team team) {
    // A file that names no team could have held one that takes this one's place.
    boolean replaceable = TeamNames.builtIn(team.name()).isEmpty();
    return problems.stream()
        .filter(
            problem ->
                problem.team().map(own -> TeamNames.alike(own, team.name())).orElse(replaceable))
        .toList();
  }

  private boolean isListed(String name) {
    return presets.stream().anyMatch(preset -> TeamNames.same(preset.team().name(), name));
  }

  private String notFoundMessage(String name, List<Team> alike) {
    String quoted = "'" + Excerpts.line(name, 100) + "'";
    if (!alike.isEmpty()) {
      return quoted + " could be any of: " + alike.stream().map(Team::name).collect(joining(", "));
    }
    // A team that is not listed may be the one meant, whatever it was asked for as. The problem
    // that left it out is the last of its own.
    List<Presets.Problem> lastFirst = new ArrayList<>(problems);
    Collections.reverse(lastFirst);
    Predicate<Presets.Problem> named =
        problem -> problem.team().filter(own -> TeamNames.alike(own, name)).isPresent();
    String reasons =
        lastFirst.stream()
            .filter(problem -> problem.team().filter(this::isListed).isEmpty())
            .filter(lastFirst.stream().anyMatch(named) ? named : problem -> true)
            .limit(MOST_REASONS)
            .map(problem -> "; " + Excerpts.line(problem.path(), 300) + ": " + problem.message())
            .collect(joining());
    return "unknown team "
        + quoted
        + "; the teams are: "
        + Excerpts.line(presets.stream().map(one -> one.team().name()).collect(joining(", ")), 800)
        + reasons;
  }
}
