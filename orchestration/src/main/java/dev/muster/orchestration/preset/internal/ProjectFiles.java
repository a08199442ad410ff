package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.orchestration.preset.internal.domain.Fields;
import dev.muster.orchestration.preset.internal.domain.SquadTexts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one way to a project's files, for one reading of one team. It finds names in any letter case,
 * follows a link only if it stays inside the project, and bounds how much is read. Paths that it
 * takes and gives are absolute and keep their links, so that a problem names what the user sees.
 */
final class ProjectFiles {
  static final int MOST_ENTRIES = 1000;
  private static final int MOST_SEARCHED = 20_000;
  private static final int MOST_CHARACTERS = 32_000_000;
  private static final Pattern ELSEWHERE = Pattern.compile("~|[A-Za-z][A-Za-z0-9+.-]{0,20}:|//");

  private final Path root;
  private final boolean confined;
  private long charactersRead;

  /** The root is a real path. */
  ProjectFiles(Path root) {
    this(root, true);
  }

  private ProjectFiles(Path root, boolean confined) {
    this.root = root;
    this.confined = confined;
  }

  /** For the user's own files, which are often links into their dotfiles. Names are absolute. */
  static ProjectFiles anywhere(Path root) {
    return new ProjectFiles(root, false);
  }

  Path root() {
    return root;
  }

  /** The path from the project, with forward slashes. */
  String name(Path path) {
    return confined
        ? root.relativize(path).toString().replace(root.getFileSystem().getSeparator(), "/")
        : path.toString();
  }

  /** What is at this path from a folder, if anything is. */
  Optional<Path> find(Path folder, String path) throws Unreadable {
    Path wanted;
    try {
      Path given = root.getFileSystem().getPath(path);
      if (!given.isAbsolute() && ELSEWHERE.matcher(path).lookingAt()) {
        throw outside();
      }
      wanted = folder.resolve(given).normalize();
    } catch (InvalidPathException e) {
      throw new Unreadable("it is not a path on this system", e);
    }
    if (!wanted.startsWith(root)) {
      throw outside();
    }
    Path at = root;
    for (int i = root.getNameCount(); i < wanted.getNameCount(); i++) {
      Optional<Path> next = child(at, wanted.getName(i));
      if (next.isEmpty()) {
        return next;
      }
      at = next.get();
    }
    return Optional.of(at);
  }

  private Optional<Path> child(Path folder, Path name) throws Unreadable {
    if (!isFolder(folder)) {
      return Optional.empty();
    }
    if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS)) {
      return Optional.of(folder.resolve(name));
    }
    return entries(folder, MOST_SEARCHED).stream()
        .filter(entry -> fileName(entry).equalsIgnoreCase(name.toString()))
        .findFirst();
  }

  boolean isFolder(Path path) throws Unreadable {
    return Files.isDirectory(real(path));
  }

  /** A folder's entries, in the order of their names whatever their case. */
  List<Path> list(Path folder) throws Unreadable {
    if (!isFolder(folder)) {
      throw new Unreadable("it is not a folder");
    }
    List<Path> entries = entries(folder, MOST_ENTRIES + 1);
    if (entries.size() > MOST_ENTRIES) {
      throw new Unreadable("it has more than the limit of " + MOST_ENTRIES + " entries");
    }
    return entries;
  }

  private List<Path> entries(Path folder, int most) throws Unreadable {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .limit(most)
          .sorted(
              Comparator.comparing(ProjectFiles::fileName, String.CASE_INSENSITIVE_ORDER)
                  .thenComparing(Comparator.naturalOrder()))
          .toList();
    } catch (IOException e) {
      throw Unreadable.of(e);
    } catch (UncheckedIOException e) {
      throw Unreadable.of(requireNonNull(e.getCause()));
    }
  }

  String text(Path file) throws Unreadable {
    return text(file, TextFiles.MIB);
  }

  String text(Path file, int mostBytes) throws Unreadable {
    return SquadTexts.tidy(read(file, mostBytes));
  }

  Fields json(Path file) throws Unreadable {
    return JsonValues.read(read(file, TextFiles.MIB));
  }

  private String read(Path file, int mostBytes) throws Unreadable {
    if (charactersRead > MOST_CHARACTERS) {
      throw new Unreadable("the team's files are over the limit of 32 million characters");
    }
    String text = TextFiles.read(real(file), mostBytes);
    charactersRead += text.length();
    return text;
  }

  /** Whether the path is where it seems to be, with no link on the way. */
  boolean isDirect(Path path) {
    try {
      return real(path).equals(path);
    } catch (Unreadable e) {
      return false;
    }
  }

  Path real(Path path) throws Unreadable {
    Path real;
    try {
      real = path.toRealPath();
    } catch (NoSuchFileException e) {
      throw new Unreadable("it is a link that leads nowhere", e);
    } catch (IOException e) {
      throw Unreadable.of(e);
    }
    if (!confined) {
      return real;
    }
    if (!real.startsWith(root)) {
      throw outside();
    }
    for (Path part : root.relativize(real)) {
      if (part.toString().equalsIgnoreCase(".git")) {
        throw new Unreadable("it leads into git's own files, so it is not followed");
      }
    }
    return real;
  }

  private static Unreadable outside() {
    return new Unreadable("it leads outside the project, so it is not followed");
  }

  static String fileName(Path path) {
    return String.valueOf(path.getFileName());
  }
}
