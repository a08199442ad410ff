package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.AgentLayout;
import dev.muster.orchestration.preset.internal.domain.Lineup;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the team that one tool's agent files form, once. Its workers are on call. */
public final class AgentFolders {
  private static final String USERS_TEAM = "My Claude agents";
  private static final int MOST_FOLDERS = 200;

  private final ProjectFiles files;
  private final AgentLayout layout;
  private final String team;
  private final Reading reading = new Reading();
  private final Lineup lineup = new Lineup();

  /** Real paths. One folder is often a link to another, and a link may lead back up. */
  private final Set<Path> visited = new HashSet<>();

  private Optional<String> home = Optional.empty();
  private Optional<String> barren = Optional.empty();
  private boolean hasCoordinator;

  private AgentFolders(ProjectFiles files, AgentLayout layout, String team) {
    this.files = files;
    this.layout = layout;
    this.team = team;
    reading.about(Optional.of(team));
  }

  static Reading ofProject(ProjectFiles files, AgentLayout layout) {
    AgentFolders folders = new AgentFolders(files, layout, layout.team());
    for (String name : layout.folders()) {
      try {
        files.find(files.root(), name).ifPresent(folders::readTree);
      } catch (Unreadable e) {
        folders.reading.problem(name, e.why());
      }
    }
    return folders.finish(Preset.Source.REPO);
  }

  /** The user's own Claude agents, in a folder that need not exist. */
  static Reading ofUser(Path folder) {
    AgentFolders folders =
        new AgentFolders(
            ProjectFiles.anywhere(requireNonNull(folder.getRoot())),
            AgentLayout.CLAUDE,
            USERS_TEAM);
    if (Files.exists(folder, NOFOLLOW_LINKS)) {
      folders.readTree(folder);
      // Claude Code leaves this folder empty for those who have no agents.
      folders.barren = Optional.empty();
    }
    return folders.finish(Preset.Source.USER);
  }

  /** Throws {@link IllegalArgumentException} if the user's agents are the team of this name. */
  public static void refuseToDelete(Path folder, String name) {
    if (TeamNames.same(name, USERS_TEAM) && !ofUser(folder).presets().isEmpty()) {
      throw new IllegalArgumentException(
          "the team '" + USERS_TEAM + "' is not deleted: " + folder + " is Claude Code's");
    }
  }

  private Reading finish(Preset.Source source) {
    if (home.isPresent()) {
      reading.found(
          new Found(
              lineup.team(team, Team.Mode.REFLECT).workersOnCall(true).build(),
              source,
              home,
              false));
    } else if (barren.isPresent() && !hasCoordinator) {
      reading.problem(barren.get(), "there is no team: no file in it is an enabled agent");
    }
    return reading;
  }

  /** A folder's own files come before those of its subfolders. */
  private void readTree(Path top) {
    Deque<Path> waiting = new ArrayDeque<>(List.of(top));
    while (!waiting.isEmpty()) {
      Path folder = waiting.remove();
      try {
        if (!visited.add(files.real(folder))) {
          continue;
        }
        if (visited.size() > MOST_FOLDERS) {
          waiting.clear();
          throw new Unreadable(
              "it and the folders after it are past the limit of " + MOST_FOLDERS + " folders");
        }
        if (!readFolder(top, folder, waiting)) {
          break;
        }
        barren = Optional.of(files.name(top));
      } catch (Unreadable e) {
        reading.problem(files.name(folder), e.why());
      }
    }
    if (home.isEmpty() && !lineup.isEmpty()) {
      home = Optional.of(files.name(top));
    }
  }

  /** Returns whether there was room for all of its agents. */
  private boolean readFolder(Path top, Path folder, Deque<Path> waiting) throws Unreadable {
    for (Path entry : files.list(folder)) {
      String name = ProjectFiles.fileName(entry);
      if (name.startsWith(".")) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        waiting.add(entry);
      } else if (layout.isCoordinator(name)) {
        hasCoordinator = true;
      } else if (layout.takes(name) && lineup.isFull()) {
        reading.problem(files.name(folder), Lineup.noRoomFor(name));
        return false;
      } else if (layout.takes(name)) {
        try {
          agent(top, entry).ifPresent(lineup::add);
        } catch (Unreadable | IllegalArgumentException e) {
          reading.problem(files.name(entry), e.getMessage());
        }
      }
    }
    return true;
  }

  private Optional<Member> agent(Path top, Path file) throws Unreadable {
    String name = ProjectFiles.fileName(file);
    // Two subfolders may each have a file of one name.
    String stem =
        layout.stem(
            lineup.has(layout.stem(name))
                ? top.relativize(file).toString().replace('\\', '/')
                : name);
    String text = files.text(file);
    Consumer<String> problems = why -> reading.problem(files.name(file), why);
    return layout == AgentLayout.CODEX
        ? Optional.of(layout.toml(stem, TomlReader.read(text), problems))
        : layout.markdown(name, stem, text, problems);
  }
}
