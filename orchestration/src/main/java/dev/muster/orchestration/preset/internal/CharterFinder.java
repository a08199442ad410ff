package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.preset.internal.domain.RosterRow;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds Squad members' charters, though the roster's paths are often out of date. */
final class CharterFinder {
  private static final String FILE = "charter.md";
  private static final Pattern OWN_FOLDER = Pattern.compile("(?i)^(\\./|/)?\\.(squad|ai-team)/");

  private final ProjectFiles files;
  private final Path squad;
  private final LoadedPresets loaded;
  private final List<Path> folders;
  private final List<Path> alumni;

  CharterFinder(ProjectFiles files, Path squad, LoadedPresets loaded) {
    this.files = files;
    this.squad = squad;
    this.loaded = loaded;
    folders = list("agents");
    alumni = folders.isEmpty() ? List.of() : list("agents/_alumni");
  }

  private List<Path> list(String path) {
    try {
      Optional<Path> folder = files.find(squad, path);
      return folder.isPresent() ? files.list(folder.get()) : List.of();
    } catch (UnreadableFileException e) {
      loaded.problem(files.name(squad.resolve(path)), e.reason());
      return List.of();
    }
  }

  /** The names of the members' folders. */
  List<String> folders() {
    return folders.stream()
        .filter(entry -> !Files.isRegularFile(entry, NOFOLLOW_LINKS))
        .map(ProjectFiles::fileName)
        .filter(name -> !name.startsWith("_") && !name.startsWith("."))
        .toList();
  }

  /** Whether its folder has moved to the alumni, though its row was left behind. */
  boolean hasLeft(RosterRow row) {
    return named(folders, row.name()).isEmpty() && named(alumni, row.name()).isPresent();
  }

  /** The charter where the row says, else in the folder that is named like the member. */
  Optional<Path> of(RosterRow row, String rosterPath) {
    Optional<Path> given = row.charter().isEmpty() ? Optional.empty() : given(row, rosterPath);
    Optional<Path> folder = named(folders, row.name());
    if (given.isPresent() || folder.isEmpty()) {
      return given;
    }
    try {
      return files.find(folder.get(), FILE);
    } catch (UnreadableFileException e) {
      loaded.problem(files.name(folder.get()), e.reason());
      return Optional.empty();
    }
  }

  private Optional<Path> given(RosterRow row, String rosterPath) {
    String path = row.charter();
    String file = Names.key(path).endsWith(".md") ? path : path + "/" + FILE;
    Optional<String> refusal = Optional.empty();
    // The folder in use comes first: after a rename, the old one may still hold old charters.
    for (Map.Entry<Path, String> place :
        List.of(
            Map.entry(squad, OWN_FOLDER.matcher(file).replaceFirst("")),
            Map.entry(files.root(), file))) {
      try {
        Optional<Path> found = files.find(place.getKey(), place.getValue());
        if (found.isPresent()) {
          return found;
        }
      } catch (UnreadableFileException e) {
        refusal = Optional.of(e.reason());
      }
    }
    refusal.ifPresent(
        why ->
            loaded.problem(
                rosterPath,
                row.name() + "'s charter is '" + Excerpts.line(path, 200) + "', but " + why));
    return Optional.empty();
  }

  private static Optional<Path> named(List<Path> folders, String name) {
    String letters = TeamNames.letters(name);
    List<Path> alike =
        folders.stream()
            .filter(folder -> TeamNames.letters(ProjectFiles.fileName(folder)).equals(letters))
            .toList();
    return alike.stream()
        .filter(folder -> TeamNames.same(ProjectFiles.fileName(folder), name))
        .findFirst()
        .or(() -> alike.stream().filter(folder -> !letters.isEmpty()).findFirst());
  }
}
