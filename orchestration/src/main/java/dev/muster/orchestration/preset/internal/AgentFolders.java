package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.AgentFileFormat;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.preset.internal.domain.WorkerList;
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
  private final AgentFileFormat format;
  private final String team;
  private final LoadedPresets loaded = new LoadedPresets();
  private final WorkerList workers = new WorkerList();

  /** Real paths. One folder is often a link to another, and a link may lead back up. */
  private final Set<Path> visited = new HashSet<>();

  private Optional<String> teamFolder = Optional.empty();
  private Optional<String> folderWithoutAgents = Optional.empty();
  private boolean hasCoordinator;

  private AgentFolders(ProjectFiles files, AgentFileFormat format, String team) {
    this.files = files;
    this.format = format;
    this.team = team;
    loaded.about(Optional.of(team));
  }

  static LoadedPresets ofProject(ProjectFiles files, AgentFileFormat format) {
    AgentFolders folders = new AgentFolders(files, format, format.team());
    for (String name : format.folders()) {
      try {
        files.find(files.root(), name).ifPresent(folders::readTree);
      } catch (UnreadableFileException e) {
        folders.loaded.problem(name, e.reason());
      }
    }
    return folders.finish(Preset.Source.REPO);
  }

  /** The user's own Claude agents, in a folder that need not exist. */
  static LoadedPresets ofUser(Path folder) {
    AgentFolders folders =
        new AgentFolders(
            ProjectFiles.anywhere(requireNonNull(folder.getRoot())),
            AgentFileFormat.CLAUDE,
            USERS_TEAM);
    if (Files.exists(folder, NOFOLLOW_LINKS)) {
      folders.readTree(folder);
      // Claude Code leaves this folder empty for those who have no agents.
      folders.folderWithoutAgents = Optional.empty();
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

  private LoadedPresets finish(Preset.Source source) {
    if (teamFolder.isPresent()) {
      Team found = workers.team(team, Team.Mode.REFLECT).workersOnCall(true).build();
      loaded.add(found, source, teamFolder.get(), false);
    } else if (folderWithoutAgents.isPresent() && !hasCoordinator) {
      loaded.problem(
          folderWithoutAgents.get(), "there is no team: no file in it is an enabled agent");
    }
    return loaded;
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
          throw new UnreadableFileException(
              "it and the folders after it are past the limit of " + MOST_FOLDERS + " folders");
        }
        if (!readFolder(top, folder, waiting)) {
          break;
        }
        folderWithoutAgents = Optional.of(files.name(top));
      } catch (UnreadableFileException e) {
        loaded.problem(files.name(folder), e.reason());
      }
    }
    if (teamFolder.isEmpty() && !workers.isEmpty()) {
      teamFolder = Optional.of(files.name(top));
    }
  }

  /** Returns whether there was room for all of its agents. */
  private boolean readFolder(Path top, Path folder, Deque<Path> waiting)
      throws UnreadableFileException {
    for (Path entry : files.list(folder)) {
      String name = ProjectFiles.fileName(entry);
      if (name.startsWith(".")) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        waiting.add(entry);
      } else if (format.isCoordinator(name)) {
        hasCoordinator = true;
      } else if (format.takes(name) && workers.isFull()) {
        loaded.problem(files.name(folder), WorkerList.noRoomFor(name));
        return false;
      } else if (format.takes(name)) {
        try {
          agent(top, entry).ifPresent(workers::add);
        } catch (UnreadableFileException | IllegalArgumentException e) {
          loaded.problem(files.name(entry), e.getMessage());
        }
      }
    }
    return true;
  }

  private Optional<Member> agent(Path top, Path file) throws UnreadableFileException {
    String name = ProjectFiles.fileName(file);
    // Two subfolders may each have a file of one name.
    String stem =
        format.stem(
            workers.has(format.stem(name))
                ? top.relativize(file).toString().replace('\\', '/')
                : name);
    String text = files.text(file);
    Consumer<String> problems = why -> loaded.problem(files.name(file), why);
    return format == AgentFileFormat.CODEX
        ? Optional.of(format.toml(stem, ConfigFormats.readToml(text), problems))
        : format.markdown(name, stem, text, problems);
  }
}
