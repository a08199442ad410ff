package dev.muster.orchestration.preset.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.Charter;
import dev.muster.orchestration.preset.internal.domain.ConfigObject;
import dev.muster.orchestration.preset.internal.domain.RosterRow;
import dev.muster.orchestration.preset.internal.domain.SquadConfig;
import dev.muster.orchestration.preset.internal.domain.SquadExport;
import dev.muster.orchestration.preset.internal.domain.SquadMusterJson;
import dev.muster.orchestration.preset.internal.domain.SquadTeamFile;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.preset.internal.domain.WorkerList;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the team in a Squad folder, once. */
final class SquadFolder {
  static final List<String> NAMES = List.of(".squad", ".ai-team");
  private static final String UNNAMED = "Squad";
  private static final String DECISIONS = "decisions.md";
  private static final String STATE_BRANCH = "squad-state";
  private static final int LARGEST_CONTEXT = 16 * ProjectFiles.MIB;
  private static final int ROOM_FOR_NOTE = 40;

  private final ProjectFiles files;
  private final LoadedPresets loaded = new LoadedPresets();
  private Path folder;
  private SquadConfig config = SquadConfig.of(ConfigObject.empty());
  private SquadMusterJson musterJson = SquadMusterJson.none();

  SquadFolder(ProjectFiles files, Path folder) {
    this.files = files;
    this.folder = folder;
  }

  /** The Squad folder in this folder; of the two names, the first wins. */
  static Optional<Path> in(ProjectFiles files, Path parent) throws UnreadableFileException {
    Optional<Path> current = files.find(parent, NAMES.get(0));
    return current.isPresent() ? current : files.find(parent, NAMES.get(1));
  }

  LoadedPresets read() {
    String currentFile = "";
    try {
      if (!files.isFolder(folder)) {
        throw new UnreadableFileException("it is not a folder");
      }
      readConfig();
      config.teamRoot().ifPresent(this::follow);
      currentFile = "team.md";
      Optional<Path> teamFilePath = files.find(folder, currentFile);
      SquadTeamFile teamFile =
          SquadTeamFile.parse(teamFilePath.isPresent() ? files.text(teamFilePath.get()) : "");
      String name = teamFile.name().orElse(UNNAMED);
      loaded.about(Optional.of(name));
      // These rules include the approver and the isolation, so no team is made without them.
      currentFile = SquadMusterJson.FILE;
      musterJson = json(currentFile).map(SquadMusterJson::of).orElse(musterJson);
      String rosterPath = files.name(teamFilePath.orElse(folder));
      WorkerList workers = readWorkers(teamFile, rosterPath);
      if (!workers.isEmpty()) {
        Team.Builder team =
            workers.team(
                name,
                teamFile.mode().map(mode -> mode(mode, rosterPath)).orElse(Team.Mode.REFLECT));
        team.routing(context("routing.md", SquadExport.ROUTING_LIMIT));
        team.sharedContext(context(DECISIONS, SquadExport.DECISIONS_LIMIT));
        musterJson.apply(team, message -> problem(SquadMusterJson.FILE, message));
        loaded.add(team.build(), Preset.Source.REPO, files.name(folder), isDeletable());
      }
    } catch (UnreadableFileException | IllegalArgumentException e) {
      problem(currentFile, "there is no team: " + e.getMessage());
    }
    return loaded;
  }

  private boolean isDeletable() {
    return NAMES.contains(Names.key(ProjectFiles.fileName(folder)))
        && !folder.equals(files.root())
        && files.isDirect(folder);
  }

  private void readConfig() {
    try {
      config = json("config.json").map(SquadConfig::of).orElse(config);
    } catch (UnreadableFileException | IllegalArgumentException e) {
      problem("config.json", e.getMessage());
    }
  }

  /** Moves to the folder that {@code teamRoot} names. That one's own is not followed in turn. */
  private void follow(String teamRoot) {
    try {
      Path root =
          files
              .find(files.root(), teamRoot)
              .orElseThrow(() -> new UnreadableFileException("there is no such folder"));
      Path moved = in(files, root).orElse(root);
      if (!moved.equals(folder) && !root.equals(files.root())) {
        if (files.find(moved, "team.md").isEmpty()) {
          throw new UnreadableFileException("there is no team.md there");
        }
        folder = moved;
        readConfig();
      }
    } catch (UnreadableFileException e) {
      problem(
          "config.json", "teamRoot is '" + Excerpts.line(teamRoot, 200) + "', but " + e.reason());
    }
  }

  private WorkerList readWorkers(SquadTeamFile teamFile, String rosterPath) {
    CharterFinder charters = new CharterFinder(files, folder, loaded);
    boolean hasTable = teamFile.roster().isPresent();
    List<RosterRow> rows = teamFile.roster().orElseGet(() -> rowsOfFolders(charters.folders()));
    WorkerList workers = new WorkerList();
    if (rows.size() > ProjectFiles.MOST_ENTRIES) {
      loaded.problem(
          rosterPath,
          "there is no team: the roster is over the limit of "
              + ProjectFiles.MOST_ENTRIES
              + " rows");
      return workers;
    }
    for (RosterRow row : rows) {
      if (row.retired() || (row.isSupport() && !musterJson.listsAsWorker(row.name()))) {
        continue;
      }
      if (workers.isFull()) {
        loaded.problem(rosterPath, WorkerList.noRoomFor(row.name()));
        break;
      }
      Optional<Path> charter = charters.of(row, rosterPath);
      try {
        if (charter.isPresent() || !charters.hasLeft(row)) {
          worker(row, charter, hasTable, rosterPath)
              .map(musterJson::restrict)
              .ifPresent(workers::add);
        }
      } catch (IllegalArgumentException e) {
        loaded.problem(rosterPath, e.getMessage());
      }
    }
    if (workers.isEmpty()) {
      loaded.problem(rosterPath, "there is no team: " + whyEmpty(hasTable, rows));
    }
    return workers;
  }

  private static String whyEmpty(boolean hasTable, List<RosterRow> rows) {
    if (!hasTable) {
      return "the roster is empty, with no table under '## Members' in team.md and no worker's"
          + " charter under agents/";
    }
    return rows.isEmpty()
        ? "the roster is empty; add a row to the table under '## Members'"
        : "the roster has no workers; support agents, people and retired members do not count";
  }

  /** With no table to say who has retired, Squad's register of names does. */
  private List<RosterRow> rowsOfFolders(List<String> folders) {
    String path = "casting/registry.json";
    Set<String> retired = new HashSet<>();
    try {
      ConfigObject agents =
          json(path).flatMap(json -> json.object("agents")).orElse(ConfigObject.empty());
      for (String name : agents.keys()) {
        if (TeamNames.same(
            agents.object(name).flatMap(a -> a.text("status")).orElse(""), "retired")) {
          retired.add(TeamNames.letters(name));
        }
      }
    } catch (UnreadableFileException | IllegalArgumentException e) {
      problem(path, e.getMessage());
    }
    return folders.stream()
        .map(name -> RosterRow.ofFolder(name, retired.contains(TeamNames.letters(name))))
        .toList();
  }

  /** A row is a worker even with no charter to read; a bare folder is not. */
  private Optional<Member> worker(
      RosterRow row, Optional<Path> file, boolean inTable, String rosterPath) {
    Optional<String> text = Optional.empty();
    try {
      if (file.isPresent()) {
        String read = files.text(file.get());
        String inFolder = folder.relativize(file.get()).toString().replace('\\', '/');
        text =
            musterJson
                .exact(inFolder, read)
                .or(() -> Optional.of(read).filter(own -> !own.isEmpty()));
        if (text.isEmpty()) {
          throw new UnreadableFileException("it is empty");
        }
      } else {
        loaded.problem(
            rosterPath,
            row.name()
                + " has no charter, so "
                + (inTable ? "its role is its prompt" : "it is left out"));
      }
    } catch (UnreadableFileException e) {
      loaded.problem(files.name(file.orElseThrow()), e.reason());
    }
    if (text.isEmpty() && !inTable) {
      return Optional.empty();
    }
    Charter charter = Charter.parse(text.orElse(""));
    String role = inTable ? row.role() : charter.role();
    String fallbackPrompt =
        "You are " + row.name() + "." + (role.isEmpty() ? "" : " Your role: " + role);
    Member member = Member.of(row.name(), text.orElse(fallbackPrompt)).withDescription(role);
    String charterFolder = file.map(Path::getParent).map(ProjectFiles::fileName).orElse(row.name());
    return config
        .model(row.name(), charterFolder, charter.model().or(row::model))
        .map(member::withModel)
        .or(() -> Optional.of(member));
  }

  private Team.Mode mode(String written, String rosterPath) {
    String word = TeamNames.letters(written.split("[(#,;]| [-–—] ", 2)[0]);
    try {
      return Team.Mode.parse(word.equals("orchestratorreflect") ? "reflect" : word);
    } catch (IllegalArgumentException e) {
      loaded.problem(
          rosterPath,
          "the mode '"
              + Excerpts.line(written, 60)
              + "' is not broadcast, sequential, orchestrator or reflect, so it is taken as reflect");
      return Team.Mode.REFLECT;
    }
  }

  private String context(String name, int limit) {
    try {
      String text = contextText(name);
      Optional<String> exact = musterJson.exact(name, text);
      if (exact.isPresent() || text.length() <= limit) {
        return exact.orElse(text);
      }
      problem(
          name,
          "it has "
              + text.length()
              + " characters, so its middle is cut to fit the limit of "
              + limit);
      return Excerpts.ends(text, limit - ROOM_FOR_NOTE);
    } catch (UnreadableFileException e) {
      problem(name, e.reason());
      return "";
    }
  }

  /** Routing belongs in the folder and decisions with the state, but either may be in the other. */
  private String contextText(String name) throws UnreadableFileException {
    Optional<Path> file = files.find(folder, name);
    boolean isState = name.equals(DECISIONS);
    if (config.keepsStateOnBranch() && (isState || file.isEmpty())) {
      Optional<String> kept = readFromStateBranch(name);
      if (kept.isPresent()) {
        return kept.get();
      }
    }
    if (isState && config.stateBackend().isPresent()) {
      problem(
          "config.json",
          "stateBackend is '"
              + Excerpts.line(config.stateBackend().get(), 60)
              + (config.keepsStateOnBranch()
                  ? "', but no branch " + STATE_BRANCH + " here has " + name + "; fetch it"
                  : "', which Muster cannot read")
              + (file.isPresent()
                  ? ". The folder's " + name + " is used, and may be out of date"
                  : ". The team has none of its decisions"));
    }
    return file.isPresent() ? files.text(file.get(), LARGEST_CONTEXT) : "";
  }

  /** A fresh clone has only the remote's branch. */
  private Optional<String> readFromStateBranch(String file) throws UnreadableFileException {
    try {
      Git git =
          Git.find(files.root()).with("GIT_NO_LAZY_FETCH", "1").within(Duration.ofSeconds(30));
      for (String refs : List.of("refs/heads/", "refs/remotes/origin/")) {
        String blob = refs + STATE_BRANCH + ":" + file;
        if (git.attempt("cat-file", "-e", blob).succeeded()) {
          byte[] bytes = git.head(LARGEST_CONTEXT + 1, "cat-file", "blob", blob).bytes();
          return Optional.of(SquadExport.normalize(ProjectFiles.decode(bytes, LARGEST_CONTEXT)));
        }
      }
      return Optional.empty();
    } catch (MusterException e) {
      throw new UnreadableFileException(
          "the branch " + STATE_BRANCH + " cannot be read: " + e.getMessage(), e);
    }
  }

  private Optional<ConfigObject> json(String name) throws UnreadableFileException {
    Optional<Path> file = files.find(folder, name);
    return file.isPresent() ? Optional.of(files.json(file.get())) : Optional.empty();
  }

  private void problem(String file, @Nullable String message) {
    loaded.problem(files.name(folder.resolve(file)), message);
  }
}
