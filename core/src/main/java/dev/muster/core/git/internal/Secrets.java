package dev.muster.core.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.stream.Stream;

/**
 * The one rule for what stays out of branches, prompts and stores: the files that were ignored or
 * copied when a run, a review or a timeline started, any exact copy of one, and the keys in them.
 * It asks no ignore rule again, so nothing that an agent does later can undo it. It holds digests,
 * never a secret.
 *
 * <p>A path is as {@link FileNames} has it, from the top of the folder. Whatever takes a {@link
 * Path} blocks.
 *
 * @param names the files, and with a slash at the end the folders, that stay out whatever they hold
 * @param contents the digests of the files whose copies stay out
 * @param lines the digests of those files' lines that may hold a key or a password
 * @param keys the digests of their {@link SecretKeys}
 */
public record Secrets(
    Set<String> names, Set<String> contents, Set<String> lines, Set<String> keys) {
  public static final Secrets NONE = new Secrets(Set.of(), Set.of(), Set.of(), Set.of());

  private static final String HEADER = "muster secrets 1\n";
  private static final String MASK = "[a secret, left out]";

  /** How far into a line a secret's may begin, as after the file's name that grep prints. */
  private static final int LONGEST_PREFIX = 200;

  /** Each try digests the rest of the line, so a longer one is searched for keys alone. */
  private static final int LONGEST_LINE = 8192;

  public Secrets {
    names = Set.copyOf(names);
    contents = Set.copyOf(contents);
    lines = Set.copyOf(lines);
    keys = Set.copyOf(keys);
  }

  /**
   * The secrets of a work tree as it is now.
   *
   * @param skipped folders of our own that may lie in it, such as the state folder
   */
  public static Secrets ignoredIn(Git git, Path root, Collection<Path> skipped) {
    return new SecretSearch(root, skipped)
        .ignored(ignoredWithSubmodules(git, root).stream().map(GitPath::name).toList())
        .exceptBackups(git)
        .buildExceptTracked(git);
  }

  /**
   * The secrets of a work tree in which these files, and folders with a slash, are the secret ones.
   */
  public static Secrets among(Git git, Path root, List<GitPath> paths, Collection<Path> skipped) {
    return new SecretSearch(root, skipped)
        .ignored(paths.stream().map(GitPath::name).toList())
        .buildExceptTracked(git);
  }

  /**
   * The secrets of a folder whose files the caller has listed.
   *
   * @param ignored its ignored files, and its ignored folders with a slash at the end
   * @param tracked the files that are no secret, and so make none of an ignored file equal to them
   * @param untracked the user's new files, of which an ignored one may be a backup
   */
  public static Secrets of(
      Path root,
      Collection<String> ignored,
      Collection<String> tracked,
      Collection<String> untracked,
      Collection<Path> skipped) {
    return new SecretSearch(root, skipped)
        .ignored(ignored)
        .exceptBackupsOf(() -> untracked)
        .buildExcept(() -> tracked);
  }

  /** The files that were copied into a work tree. */
  public static Secrets copiedTo(Git git, Path root, Collection<GitPath> copied) {
    return new SecretSearch(root, List.of())
        .copied(copied.stream().map(GitPath::name).toList())
        .buildExceptTracked(git);
  }

  /** What git ignores now; of a folder that a rule names, only the folder. */
  public static List<GitPath> ignoredPaths(Git git) {
    return git.status("--untracked-files=normal", "--ignore-submodules").stream()
        .filter(entry -> entry.raw().startsWith("!! "))
        .map(GitPath::afterStatus)
        .toList();
  }

  /** As {@link #ignoredPaths}, with what each submodule that is checked out ignores. */
  public static List<GitPath> ignoredWithSubmodules(Git git, Path root) {
    return withSubmodules(git, root, ignoredPaths(git));
  }

  /** The same, given what the repository itself ignores. */
  public static List<GitPath> withSubmodules(Git git, Path root, List<GitPath> own) {
    List<GitPath> ignored = new ArrayList<>(own);
    if (!Files.exists(root.resolve(".gitmodules"))) {
      return ignored;
    }
    for (GitPath entry : git.run("ls-files", "-z", "--stage").paths()) {
      if (!entry.raw().startsWith("160000 ")) {
        continue;
      }
      GitPath name = new GitPath(entry.raw().substring(entry.raw().indexOf('\t') + 1));
      Path folder = FileNames.resolve(root, name.name());
      Git inner =
          git.in(folder).without("GIT_DIR").without("GIT_WORK_TREE").without("GIT_INDEX_FILE");
      if (isCheckedOut(inner, folder)) {
        ignoredWithSubmodules(inner, folder)
            .forEach(path -> ignored.add(new GitPath(name.raw() + "/" + path.raw())));
      }
    }
    return ignored;
  }

  /** With a damaged {@code .git}, git fails or answers for the repository above. */
  private static boolean isCheckedOut(Git git, Path folder) {
    if (Files.isSymbolicLink(folder) || !Files.exists(folder.resolve(".git"))) {
      return false;
    }
    Git.Output prefix = git.attempt("rev-parse", "--show-prefix");
    return prefix.succeeded() && prefix.text().isEmpty();
  }

  public Secrets plus(Secrets more) {
    return new Secrets(
        union(names, more.names),
        union(contents, more.contents),
        union(lines, more.lines),
        union(keys, more.keys));
  }

  /** The rule for another folder, which can have these files only as copies. */
  public Secrets elsewhere() {
    return new Secrets(Set.of(), contents, lines, keys);
  }

  /** With what the named files hold now, where one was edited and still has a secret line. */
  public Secrets withEditsIn(Path root) {
    if (lines.isEmpty()) {
      return this;
    }
    List<String> edited =
        names.stream()
            .filter(name -> !GeneratedFiles.isDependency(name))
            .flatMap(name -> FileSample.of(FileNames.resolve(root, name)).stream())
            .filter(sample -> !isCopy(sample) && sample.lines().stream().anyMatch(this::isLine))
            .map(FileSample::digest)
            .toList();
    return edited.isEmpty() ? this : new Secrets(names, union(contents, edited), lines, keys);
  }

  /** Whether this file stays out, by its name or as a copy. */
  public boolean covers(Path root, String path) {
    return hasName(path) || isCopy(FileNames.resolve(root, path));
  }

  /** As {@link #covers(Path, String)}, for a file that has been read. */
  public boolean covers(ChangedFile file) {
    return hasName(file.path().name())
        || (!contents.isEmpty() && !file.isLink() && isCopy(file.sample()));
  }

  /** Whether this path, or a folder above it, stays out whatever it holds. */
  public boolean hasName(String path) {
    return names.contains(path)
        || RelativePaths.above(path).stream().anyMatch(folder -> names.contains(folder + "/"));
  }

  /** A link is no copy, since only its target's name is stored. */
  public boolean isCopy(Path file) {
    return !contents.isEmpty()
        && Files.isRegularFile(file, NOFOLLOW_LINKS)
        && FileSample.of(file).filter(this::isCopy).isPresent();
  }

  public boolean isCopy(byte[] content) {
    return !contents.isEmpty() && isCopy(FileSample.of(content.length, content));
  }

  boolean isCopy(FileSample sample) {
    return contents.contains(sample.digest());
  }

  public boolean hasKeyIn(String text) {
    return !keys.isEmpty() && SecretKeys.WORD.matcher(text).results().anyMatch(this::isKey);
  }

  /** A text without the keys. Code and prose may well share a secret's other lines, which stay. */
  public String maskKeys(String text) {
    return hasKeyIn(text)
        ? SecretKeys.WORD.matcher(text).replaceAll(word -> isKey(word) ? MASK : "$0")
        : text;
  }

  private boolean isKey(MatchResult word) {
    return SecretKeys.mayBeKey(word.group()) && keys.contains(digest(word.group()));
  }

  /** A command's output, without the secrets' lines and keys. */
  public String mask(String text) {
    return maskKeys(
        lines.isEmpty()
            ? text
            : Stream.of(text.split("\n", -1)).map(this::maskLine).collect(joining("\n")));
  }

  private String maskLine(String line) {
    String text = line.stripTrailing();
    int from = Math.max(0, text.length() - LONGEST_LINE);
    for (int at = from; at < Math.min(text.length(), LONGEST_PREFIX); at++) {
      if ((at == 0 || !Character.isLetterOrDigit(text.charAt(at - 1)))
          && isLine(text.substring(at))) {
        return text.substring(0, at) + MASK;
      }
    }
    return line;
  }

  private boolean isLine(String line) {
    return lines.contains(digest(line));
  }

  static String digest(String line) {
    return Digests.hex(line, 8);
  }

  /** Empty if there is no such file. One that is damaged is refused, since a guess could leak. */
  public static Optional<Secrets> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    String text = FileNames.decode(Files.readAllBytes(file));
    String[] parts = text.split("\n", 5);
    if (!text.startsWith(HEADER) || parts.length < 5 || !text.endsWith("\0\n")) {
      throw new MusterException(file + " is damaged, or was written by a newer version of Muster");
    }
    return Optional.of(
        new Secrets(
            split(parts[4].substring(0, parts[4].length() - 1), "\0"),
            split(parts[1], " "),
            split(parts[2], " "),
            split(parts[3], " ")));
  }

  /**
   * Durably, and all or nothing: a version line, a line each for the digests of contents, lines and
   * keys, and the names, each ended by NUL.
   */
  public void write(Path file) throws IOException {
    String text =
        HEADER
            + String.join(
                "\n",
                String.join(" ", contents),
                String.join(" ", lines),
                String.join(" ", keys),
                "")
            + String.join("\0", names)
            + "\0\n";
    AtomicFile.writeOwnerOnly(file, FileNames.encode(text));
  }

  private static Set<String> split(String text, String separator) {
    Set<String> parts = new HashSet<>(List.of(text.split(separator, -1)));
    parts.remove("");
    return parts;
  }

  private static Set<String> union(Set<String> some, Collection<String> more) {
    Set<String> all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }
}
