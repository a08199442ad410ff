package dev.muster.orchestration.preset.internal;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.Charter;
import dev.muster.orchestration.preset.internal.domain.Fields;
import dev.muster.orchestration.preset.internal.domain.Lineup;
import dev.muster.orchestration.preset.internal.domain.Seat;
import dev.muster.orchestration.preset.internal.domain.SquadConfig;
import dev.muster.orchestration.preset.internal.domain.SquadExtras;
import dev.muster.orchestration.preset.internal.domain.SquadTexts;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.preset.internal.domain.TeamPage;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.nio.file.Path;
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
  private static final int LARGEST_CONTEXT = 16 * TextFiles.MIB;
  private static final int ROOM_FOR_NOTE = 40;

  private final ProjectFiles files;
  private final Reading reading = new Reading();
  private Path folder;
  private SquadConfig config = SquadConfig.of(Fields.none());
  private SquadExtras extras = SquadExtras.none();

  SquadFolder(ProjectFiles files, Path folder) {
    this.files = files;
    this.folder = folder;
  }

  /** The Squad folder in this folder; of the two names, the first wins. */
  static Optional<Path> in(ProjectFiles files, Path parent) throws Unreadable {
    Optional<Path> current = files.find(parent, NAMES.get(0));
    return current.isPresent() ? current : files.find(parent, NAMES.get(1));
  }

  Reading read() {
    String at = "";
    try {
      if (!files.isFolder(folder)) {
        throw new Unreadable("it is not a folder");
      }
      readConfig();
      config.teamRoot().ifPresent(this::follow);
      at = "team.md";
      Optional<Path> pageFile = files.find(folder, at);
      TeamPage page = TeamPage.parse(pageFile.isPresent() ? files.text(pageFile.get()) : "");
      String name = page.name().orElse(UNNAMED);
      reading.about(Optional.of(name));
      // These rules include the approver and the isolation, so no team is made without them.
      at = SquadExtras.FILE;
      extras = json(at).map(SquadExtras::of).orElse(extras);
      String rosterPath = files.name(pageFile.orElse(folder));
      Lineup lineup = lineup(page, rosterPath);
      if (!lineup.isEmpty()) {
        Team.Builder team =
            lineup.team(
                name, page.mode().map(mode -> mode(mode, rosterPath)).orElse(Team.Mode.REFLECT));
        team.routing(context("routing.md", SquadTexts.ROUTING_LIMIT));
        team.sharedContext(context(DECISIONS, SquadTexts.DECISIONS_LIMIT));
        extras.apply(team, key -> problem(SquadExtras.FILE, Flaw.unknownField(key)));
        reading.found(
            new Found(
                team.build(), Preset.Source.REPO, Optional.of(files.name(folder)), isDeletable()));
      }
    } catch (Unreadable | IllegalArgumentException e) {
      problem(at, "there is no team: " + e.getMessage());
    }
    return reading;
  }

  private boolean isDeletable() {
    return NAMES.contains(Names.key(ProjectFiles.fileName(folder)))
        && !folder.equals(files.root())
        && files.isDirect(folder);
  }

  private void readConfig() {
    try {
      config = json("config.json").map(SquadConfig::of).orElse(config);
    } catch (Unreadable | IllegalArgumentException e) {
      problem("config.json", e.getMessage());
    }
  }

  /** Moves to the folder that {@code teamRoot} names. That one's own is not followed in turn. */
  private void follow(String teamRoot) {
    try {
      Path root =
          files
              .find(files.root(), teamRoot)
              .orElseThrow(() -> new Unreadable("there is no such folder"));
      Path moved = in(files, root).orElse(root);
      if (!moved.equals(folder) && !root.equals(files.root())) {
        if (files.find(moved, "team.md").isEmpty()) {
          throw new Unreadable("there is no team.md there");
        }
        folder = moved;
        readConfig();
      }
    } catch (Unreadable e) {
      problem("config.json", "teamRoot is '" + Excerpts.line(teamRoot, 200) + "', but " + e.why());
    }
  }

  private Lineup lineup(TeamPage page, String rosterPath) {
    Charters charters = new Charters(files, folder, reading);
    boolean table = page.roster().isPresent();
    List<Seat> seats = page.roster().orElseGet(() -> seats(charters.folders()));
    Lineup lineup = new Lineup();
    if (seats.size() > ProjectFiles.MOST_ENTRIES) {
      reading.problem(
          rosterPath,
          "there is no team: the roster is over the limit of "
              + ProjectFiles.MOST_ENTRIES
              + " rows");
      return lineup;
    }
    for (Seat seat : seats) {
      if (seat.retired() || (seat.isSupport() && !extras.vouchesFor(seat.name()))) {
        continue;
      }
      if (lineup.isFull()) {
        reading.problem(rosterPath, Lineup.noRoomFor(seat.name()));
        break;
      }
      Optional<Path> charter = charters.of(seat, rosterPath);
      try {
        if (charter.isPresent() || !charters.hasLeft(seat)) {
          worker(seat, charter, table, rosterPath).map(extras::limit).ifPresent(lineup::add);
        }
      } catch (IllegalArgumentException e) {
        reading.problem(rosterPath, e.getMessage());
      }
    }
    if (lineup.isEmpty()) {
      reading.problem(rosterPath, "there is no team: " + whyEmpty(table, seats));
    }
    return lineup;
  }

  private static String whyEmpty(boolean table, List<Seat> seats) {
    if (!table) {
      return "the roster is empty, with no table under '## Members' in team.md and no worker's"
          + " charter under agents/";
    }
    return seats.isEmpty()
        ? "the roster is empty; add a row to the table under '## Members'"
        : "the roster has no workers; support agents, people and retired members do not count";
  }

  /** With no table to say who has retired, Squad's register of names does. */
  private List<Seat> seats(List<String> folders) {
    String path = "casting/registry.json";
    Set<String> retired = new HashSet<>();
    try {
      Fields agents = json(path).flatMap(json -> json.object("agents")).orElse(Fields.none());
      for (String name : agents.keys()) {
        if (TeamNames.same(
            agents.object(name).flatMap(a -> a.text("status")).orElse(""), "retired")) {
          retired.add(TeamNames.letters(name));
        }
      }
    } catch (Unreadable | IllegalArgumentException e) {
      problem(path, e.getMessage());
    }
    return folders.stream()
        .map(name -> Seat.ofFolder(name, retired.contains(TeamNames.letters(name))))
        .toList();
  }

  /** A row is a worker even with no charter to read; a bare folder is not. */
  private Optional<Member> worker(Seat seat, Optional<Path> file, boolean row, String rosterPath) {
    Optional<String> text = Optional.empty();
    try {
      if (file.isPresent()) {
        String read = files.text(file.get());
        String inFolder = folder.relativize(file.get()).toString().replace('\\', '/');
        text =
            extras.exact(inFolder, read).or(() -> Optional.of(read).filter(own -> !own.isEmpty()));
        if (text.isEmpty()) {
          throw new Unreadable("it is empty");
        }
      } else {
        reading.problem(
            rosterPath,
            seat.name()
                + " has no charter, so "
                + (row ? "its role is its prompt" : "it is left out"));
      }
    } catch (Unreadable e) {
      reading.problem(files.name(file.orElseThrow()), e.why());
    }
    if (text.isEmpty() && !row) {
      return Optional.empty();
    }
    Charter charter = Charter.parse(text.orElse(""));
    String role = row ? seat.role() : charter.role();
    String stopgap = "You are " + seat.name() + "." + (role.isEmpty() ? "" : " Your role: " + role);
    Member member = Member.of(seat.name(), text.orElse(stopgap)).withDescription(role);
    String home = file.map(Path::getParent).map(ProjectFiles::fileName).orElse(seat.name());
    return config
        .model(seat.name(), home, charter.model().or(seat::model))
        .map(member::withModel)
        .or(() -> Optional.of(member));
  }

  private Team.Mode mode(String written, String rosterPath) {
    String word = TeamNames.letters(written.split("[(#,;]| [-–—] ", 2)[0]);
    try {
      return Team.Mode.parse(word.equals("orchestratorreflect") ? "reflect" : word);
    } catch (IllegalArgumentException e) {
      reading.problem(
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
      Optional<String> exact = extras.exact(name, text);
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
    } catch (Unreadable e) {
      problem(name, e.why());
      return "";
    }
  }

  /** Routing belongs in the folder and decisions with the state, but either may be in the other. */
  private String contextText(String name) throws Unreadable {
    Optional<Path> file = files.find(folder, name);
    boolean isState = name.equals(DECISIONS);
    if (config.keepsStateOnBranch() && (isState || file.isEmpty())) {
      Optional<String> kept = SquadStateBranch.read(files.root(), name, LARGEST_CONTEXT);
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
                  ? "', but no branch " + SquadStateBranch.NAME + " here has " + name + "; fetch it"
                  : "', which Muster cannot read")
              + (file.isPresent()
                  ? ". The folder's " + name + " is used, and may be out of date"
                  : ". The team has none of its decisions"));
    }
    return file.isPresent() ? files.text(file.get(), LARGEST_CONTEXT) : "";
  }

  private Optional<Fields> json(String name) throws Unreadable {
    Optional<Path> file = files.find(folder, name);
    return file.isPresent() ? Optional.of(files.json(file.get())) : Optional.empty();
  }

  private void problem(String file, @Nullable String message) {
    reading.problem(files.name(folder.resolve(file)), message);
  }
}
