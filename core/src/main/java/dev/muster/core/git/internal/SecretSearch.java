package dev.muster.core.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads ignored and copied files, to make the {@link Secrets} of a folder. Every call blocks.
 *
 * <p>Honest work can equal such a file: an empty one, a licence that a dependency has too, the
 * example that a {@code .env} was made from. So a file's copies count only if it is long enough to
 * hold a secret, is not generated, and equals no tracked file. Likewise a word that a committed
 * file has is no key.
 */
final class SecretSearch {
  private static final int SHORTEST = 6;
  private static final int MAX_IN_A_FOLDER = 2_000;
  private static final int MAX_FILES = 20_000;
  private static final int MAX_LINES = 50_000;
  private static final int MAX_KEYS = 500;
  private static final int MAX_FILES_WITH_KEYS = 100;

  /** A name and its value, or one long word, as the lines of a private key are. */
  private static final Pattern SETTING =
      Pattern.compile("(?:export )?[^\\s=:]++ ?[=:] ?(?:\\S{4,}+|[\"'].{4,})|\\S{16,}+");

  private static final Pattern CREDENTIALS =
      Pattern.compile(
          "(?i)\\.(env|envrc|npmrc|netrc|pypirc|pgpass|pem|p12|tfvars)\\b|\\bid_[a-z0-9]+$"
              + "|\\b(secret|credential|key|token|password)s?\\b");

  private final Path root;
  private final Collection<Path> skipped;
  private final Set<String> names = new HashSet<>();
  private final Set<Long> sizes = new HashSet<>();
  private final Map<String, List<String>> linesByContent = new HashMap<>();
  private final Set<String> namedAsCredentials = new HashSet<>();
  private final Set<String> keys = new HashSet<>();
  private int lineCount;

  SecretSearch(Path root, Collection<Path> skipped) {
    this.root = root;
    this.skipped = skipped;
  }

  /** Files come before folders, so that no large folder crowds out a {@code .env}. */
  SecretSearch ignored(Collection<String> paths) {
    paths.stream().filter(path -> !path.endsWith("/")).forEach(this::ignoredFile);
    paths.stream().filter(path -> path.endsWith("/")).forEach(this::ignoredFolder);
    return this;
  }

  SecretSearch copied(Collection<String> files) {
    names.addAll(files);
    files.stream().filter(file -> !GeneratedFiles.isDependency(file)).forEach(f -> read(f, true));
    return this;
  }

  private void ignoredFile(String path) {
    names.add(path);
    if (!GeneratedFiles.includes(path)) {
      read(path, false);
    }
  }

  /** Its files one by one, nearest first; a folder that is not listed stays out as a whole. */
  private void ignoredFolder(String top) {
    Queue<String> folders = new ArrayDeque<>(List.of(top));
    int room = Math.min(MAX_IN_A_FOLDER, MAX_FILES - linesByContent.size());
    while (!folders.isEmpty()) {
      String path = folders.remove();
      Path folder = FileNames.resolve(root, path.substring(0, path.length() - 1));
      if (room <= 0 || holdsNoSecret(path, folder)) {
        names.add(path);
        continue;
      }
      try (Stream<Path> listing = Files.list(folder)) {
        for (Path entry : listing.limit(room).toList()) {
          String child = path + FileNames.text(entry.getFileName());
          if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
            folders.add(child + "/");
          } else {
            ignoredFile(child);
          }
          room--;
        }
        if (room == 0) {
          names.add(path);
        }
      } catch (IOException | UncheckedIOException goneOrUnreadable) {
        names.add(path);
      }
    }
  }

  /** Another worktree of the project holds work, which may well be done here again. */
  private boolean holdsNoSecret(String path, Path folder) {
    return GeneratedFiles.includes(path)
        || path.endsWith("/.git/")
        || skipped.contains(folder)
        || Files.isRegularFile(folder.resolve(".git"))
        || Files.exists(folder.resolve("CACHEDIR.TAG"))
        || Files.exists(folder.resolve("pyvenv.cfg"));
  }

  private void read(String path, boolean everyLine) {
    FileSample.of(FileNames.resolve(root, path))
        .filter(sample -> sample.start().strip().length() >= SHORTEST)
        .ifPresent(
            sample -> {
              List<String> all = sample.lines();
              List<String> lines =
                  all.stream()
                      .filter(line -> line.length() >= SHORTEST)
                      .filter(
                          line -> everyLine || all.size() == 1 || SETTING.matcher(line).matches())
                      .limit(MAX_LINES - lineCount)
                      .map(Secrets::digest)
                      .toList();
              lineCount += lines.size();
              SecretKeys.in(path, all).stream().limit(MAX_KEYS - keys.size()).forEach(keys::add);
              if (CREDENTIALS.matcher(path).find()) {
                namedAsCredentials.add(sample.digest());
              }
              sizes.add(sample.size());
              linesByContent.merge(
                  sample.digest(), lines, (one, other) -> one.size() > other.size() ? one : other);
            });
  }

  /**
   * An editor's history or a build may hold a copy of a file that is new and not yet tracked. That
   * one is the user's work, unless its ignored twin has the name of a credential.
   */
  SecretSearch exceptBackups(Git git) {
    return exceptBackupsOf(() -> listed(git, "ls-files", "-z", "--others", "--exclude-standard"));
  }

  SecretSearch exceptBackupsOf(Supplier<Collection<String>> untracked) {
    digestsOf(untracked)
        .filter(digest -> !namedAsCredentials.contains(digest))
        .forEach(linesByContent::remove);
    return this;
  }

  Secrets buildExceptTracked(Git git) {
    // The work tree is quicker to search, but a key that is not yet committed is still a secret.
    List<String> files =
        grepKeys(git, List.of("--files-with-matches")).stream()
            .flatMap(found -> found.paths().stream())
            .filter(path -> !names.contains(path.name()))
            .limit(MAX_FILES_WITH_KEYS)
            .map(path -> ":(literal)" + path)
            .toList();
    if (!files.isEmpty()) {
      grepKeys(
              git,
              Stream.concat(Stream.of("-h", "--only-matching", "HEAD", "--"), files.stream())
                  .toList())
          .ifPresent(found -> found.text().lines().forEach(keys::remove));
    }
    return buildExcept(() -> listed(git, "ls-files", "-z"));
  }

  private static List<String> listed(Git git, String... command) {
    return git.run(command).paths().stream().map(GitPath::name).toList();
  }

  /** Of the files that could equal one that was read. */
  private Stream<String> digestsOf(Supplier<Collection<String>> paths) {
    return sizes.isEmpty()
        ? Stream.empty()
        : paths.get().stream()
            .filter(path -> !names.contains(path))
            .map(path -> FileNames.resolve(root, path))
            .filter(file -> sizes.contains(sizeOf(file)) && !Files.isSymbolicLink(file))
            .flatMap(file -> FileSample.of(file).stream())
            .map(FileSample::digest);
  }

  private Optional<Git.Output> grepKeys(Git git, List<String> options) {
    Stream<String> grep =
        Stream.of("grep", "-IFz", "--no-color", "--no-line-number", "--no-column", "-f", "-");
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(
            git.attempt(
                FileNames.encode(String.join("\n", keys)),
                Stream.concat(grep, options.stream()).toArray(String[]::new)));
  }

  Secrets buildExcept(Supplier<Collection<String>> tracked) {
    digestsOf(tracked).forEach(linesByContent::remove);
    Set<String> lines = new HashSet<>();
    linesByContent.values().forEach(lines::addAll);
    return new Secrets(
        names, linesByContent.keySet(), lines, keys.stream().map(Secrets::digest).collect(toSet()));
  }

  private static long sizeOf(Path file) {
    try {
      return Files.size(file);
    } catch (IOException gone) {
      return -1;
    }
  }
}
