package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.files.internal.UnicodeText;
import dev.muster.orchestration.preset.internal.domain.ConfigObject;
import dev.muster.orchestration.preset.internal.domain.SquadExport;
import java.io.IOException;
import java.io.InputStream;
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
  static final int MIB = 1 << 20;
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
  Optional<Path> find(Path folder, String path) throws UnreadableFileException {
    Path wanted;
    try {
      Path given = root.getFileSystem().getPath(path);
      if (!given.isAbsolute() && ELSEWHERE.matcher(path).lookingAt()) {
        throw outside();
      }
      wanted = folder.resolve(given).normalize();
    } catch (InvalidPathException e) {
      throw new UnreadableFileException("it is not a path on this system", e);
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

  private Optional<Path> child(Path folder, Path name) throws UnreadableFileException {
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

  boolean isFolder(Path path) throws UnreadableFileException {
    return Files.isDirectory(real(path));
  }

  /** A folder's entries, in the order of their names whatever their case. */
  List<Path> list(Path folder) throws UnreadableFileException {
    if (!isFolder(folder)) {
      throw new UnreadableFileException("it is not a folder");
    }
    List<Path> entries = entries(folder, MOST_ENTRIES + 1);
    if (entries.size() > MOST_ENTRIES) {
      throw new UnreadableFileException(
          "it has more than the limit of " + MOST_ENTRIES + " entries");
    }
    return entries;
  }

  private List<Path> entries(Path folder, int most) throws UnreadableFileException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .limit(most)
          .sorted(
              Comparator.comparing(ProjectFiles::fileName, String.CASE_INSENSITIVE_ORDER)
                  .thenComparing(Comparator.naturalOrder()))
          .toList();
    } catch (IOException e) {
      throw UnreadableFileException.of(e);
    } catch (UncheckedIOException e) {
      throw UnreadableFileException.of(requireNonNull(e.getCause()));
    }
  }

  String text(Path file) throws UnreadableFileException {
    return text(file, MIB);
  }

  String text(Path file, int mostBytes) throws UnreadableFileException {
    return SquadExport.normalize(read(file, mostBytes));
  }

  ConfigObject json(Path file) throws UnreadableFileException {
    return ConfigFormats.readJson(read(file, MIB));
  }

  private String read(Path file, int mostBytes) throws UnreadableFileException {
    if (charactersRead > MOST_CHARACTERS) {
      throw new UnreadableFileException(
          "the team's files are over the limit of 32 million characters");
    }
    String text = readText(real(file), mostBytes);
    charactersRead += text.length();
    return text;
  }

  /** The text of a regular file, at a path with no link at its end. */
  static String readText(Path file, int mostBytes) throws UnreadableFileException {
    // Opening a named pipe would wait for ever.
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      throw new UnreadableFileException("it is not a regular file");
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return decode(in.readNBytes(mostBytes + 1), mostBytes);
    } catch (IOException e) {
      throw UnreadableFileException.of(e);
    }
  }

  static String decode(byte[] bytes, int mostBytes) throws UnreadableFileException {
    if (bytes.length > mostBytes) {
      throw new UnreadableFileException(
          "it is larger than the limit of " + mostBytes / MIB + " MiB");
    }
    try {
      String text = UnicodeText.decode(bytes).text();
      // DOS's mark for the end of a file.
      return text.endsWith("\032") ? text.substring(0, text.length() - 1) : text;
    } catch (IOException e) {
      throw new UnreadableFileException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Whether the path is where it seems to be, with no link on the way. */
  boolean isDirect(Path path) {
    try {
      return real(path).equals(path);
    } catch (UnreadableFileException e) {
      return false;
    }
  }

  Path real(Path path) throws UnreadableFileException {
    Path real;
    try {
      real = path.toRealPath();
    } catch (NoSuchFileException e) {
      throw new UnreadableFileException("it is a link that leads nowhere", e);
    } catch (IOException e) {
      throw UnreadableFileException.of(e);
    }
    if (!confined) {
      return real;
    }
    if (!real.startsWith(root)) {
      throw outside();
    }
    for (Path part : root.relativize(real)) {
      if (part.toString().equalsIgnoreCase(".git")) {
        throw new UnreadableFileException("it leads into git's own files, so it is not followed");
      }
    }
    return real;
  }

  private static UnreadableFileException outside() {
    return new UnreadableFileException("it leads outside the project, so it is not followed");
  }

  static String fileName(Path path) {
    return String.valueOf(path.getFileName());
  }
}
