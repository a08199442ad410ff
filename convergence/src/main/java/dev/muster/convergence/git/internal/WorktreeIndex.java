package dev.muster.convergence.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps the tree that {@code git add -A} would give in a worktree, in a private copy of its index.
 */
final class WorktreeIndex implements AutoCloseable {
  private static final int MOST_FILES = 50_000;
  private static final long MOST_BYTES = 512L << 20;

  private static final Pattern UNREADABLE = Pattern.compile("could not open directory '(.*?)/?': ");

  /** From this length on, git's warnings may have been cut. */
  private static final int MOST_WARNING_CHARACTERS = 450;

  private final Git git;
  private final ScratchRepository scratch;
  private final Path root;
  private final Path usersIndex;
  private final PrivateIndex index;

  /** Paths that the tree has taken in and the index has not. */
  private final Set<String> notYetIndexed = new TreeSet<>();

  private final Set<String> unreadable = new TreeSet<>();

  private String usersIndexStamp = "";
  private SpecialEntries specialEntries = new SpecialEntries(Set.of(), List.of(), "");
  private String tree = "";
  private boolean sawRuleFile;

  /**
   * The entries of the index that need care.
   *
   * @param overlooked files whose changes git has been told to overlook
   * @param attributes the same for two worktrees whose attribute files are
   */
  record SpecialEntries(Set<String> overlooked, List<String> submodules, String attributes) {}

  WorktreeIndex(Git git, ScratchRepository scratch, Path root, Path gitFolder) {
    this.scratch = scratch;
    this.root = root;
    this.usersIndex = gitFolder.resolve("index");
    this.index = scratch.newIndex();
    // The index is ours, so git may keep in it what it learns of the files.
    this.git = git.withIndex(index).with("GIT_OPTIONAL_LOCKS", "1");
  }

  String tree() {
    return tree;
  }

  SpecialEntries specialEntries() {
    return specialEntries;
  }

  /** The folders that git could not open. The empty path stands for too many to name. */
  Set<String> unreadable() {
    return unreadable;
  }

  /** Whether an update since the last rebuild met a file that {@link #isRuleFile}. */
  boolean sawRuleFile() {
    return sawRuleFile;
  }

  /** Whether a file says which others are ignored, or how they are stored and merged. */
  static boolean isRuleFile(String path) {
    return RelativePaths.name(path).equals(".gitignore")
        || RelativePaths.name(path).equals(".gitattributes");
  }

  /** Whether the user's index has been written since it was copied. */
  boolean isUsersIndexNewer() {
    return !usersIndexStamp.equals(GitStateStamps.ofFile(usersIndex));
  }

  /** Starts again from the user's index, and reads every file. */
  void rebuild() {
    usersIndexStamp = GitStateStamps.ofFile(usersIndex);
    try {
      if (!index.copyFrom(usersIndex)) {
        throw new MusterException("it is not checked out yet");
      }
    } catch (IOException e) {
      throw ScratchRepository.unwritable(e);
    }
    stage(differences(List.of()));
    specialEntries = readSpecialEntries();
    sawRuleFile = false;
  }

  /** Takes in these paths and all under them; for none, everything. */
  void update(Set<String> paths) {
    if (!paths.isEmpty() && Collections.disjoint(paths, specialEntries.overlooked())) {
      Optional<String> edited =
          new TreePatcher(git, scratch, root).apply(tree, paths, !isUsersIndexNewer());
      if (edited.isPresent()) {
        if (!edited.get().equals(tree)) {
          notYetIndexed.addAll(paths);
        }
        tree = edited.get();
        return;
      }
    }
    if (!Files.isRegularFile(index.file())) {
      rebuild();
      return;
    }
    List<String> differences =
        differences(
            paths.isEmpty()
                ? paths
                : Stream.concat(paths.stream(), notYetIndexed.stream()).toList());
    if (differences.stream().anyMatch(entry -> entry.charAt(1) == 'D') && isUsersIndexNewer()) {
      // The files may only have left a sparse checkout.
      rebuild();
    } else if (!differences.isEmpty() || !notYetIndexed.isEmpty()) {
      sawRuleFile |= differences.stream().anyMatch(entry -> isRuleFile(entry.substring(3)));
      stage(differences);
    }
  }

  /** Lines of git's short status for the files that differ from the index. */
  private List<String> differences(Collection<String> paths) {
    String[] status =
        GitPathLists.commandFor(
            paths,
            "status",
            "--porcelain",
            "-z",
            "--untracked-files=all",
            "--no-renames",
            "--ignore-submodules=dirty");
    Git.Output output = git.run(status);
    unreadable.removeIf(folder -> paths.isEmpty() || paths.contains(folder));
    UNREADABLE.matcher(output.errors()).results().forEach(found -> unreadable.add(found.group(1)));
    if (!unreadable.isEmpty() && output.errors().length() >= MOST_WARNING_CHARACTERS) {
      unreadable.add("");
    }
    // An entry that ends in a slash is another repository, or a worktree inside this one.
    return GitPathLists.split(output).stream()
        .filter(entry -> entry.charAt(1) != ' ' && !entry.endsWith("/"))
        .toList();
  }

  private void stage(List<String> differences) {
    List<String> paths = differences.stream().map(entry -> entry.substring(3)).toList();
    if (!paths.isEmpty()) {
      scratch.addWritten(sizeWithinLimits(paths));
      List<String> gone =
          differences.stream()
              .filter(entry -> entry.matches("(?s)[ AMT]D.*"))
              .map(entry -> entry.substring(3))
              .toList();
      // By force, since git will not look for a file whose folder has become a link.
      if (!gone.isEmpty()) {
        git.runWithInput(
            GitPathLists.join(gone, '\0'), "update-index", "--force-remove", "-z", "--stdin");
      }
      Set<String> rest = new LinkedHashSet<>(paths);
      gone.forEach(rest::remove);
      if (!rest.isEmpty()) {
        git.runWithInput(
            GitPathLists.join(rest, '\0'),
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin");
      }
    }
    // A partial clone lacks the files outside its sparse checkout.
    tree = git.run("write-tree", "--missing-ok").text();
    notYetIndexed.clear();
  }

  private long sizeWithinLimits(List<String> paths) {
    if (paths.size() > MOST_FILES) {
      throw new MusterException(
          "it has "
              + paths.size()
              + " uncommitted files, and the limit is "
              + MOST_FILES
              + "; have git ignore what is generated");
    }
    long bytes = 0;
    for (String path : paths) {
      bytes +=
          TreePatcher.attributes(FileNames.resolve(root, path), BasicFileAttributes.class)
              .map(BasicFileAttributes::size)
              .orElse(0L);
    }
    if (bytes > MOST_BYTES) {
      throw new MusterException(
          "its uncommitted files take "
              + (bytes >> 20)
              + " MB, and the limit is "
              + (MOST_BYTES >> 20)
              + " MB; have git ignore what is generated");
    }
    return bytes;
  }

  private SpecialEntries readSpecialEntries() {
    Set<String> overlooked = new HashSet<>();
    List<String> submodules = new ArrayList<>();
    StringBuilder attributes = new StringBuilder();
    // Each is a flag, a mode, an id, a stage, a tab and the path.
    for (String entry :
        GitPathLists.split(git.run("ls-files", "-z", "-v", "--stage", "--sparse"))) {
      if (entry.charAt(0) != 'H') {
        overlooked.add(entry.substring(entry.indexOf('\t') + 1));
      } else if (entry.startsWith("160000", 2)) {
        submodules.add(entry.substring(entry.indexOf('\t') + 1));
      }
      if (entry.endsWith(".gitattributes")) {
        attributes.append(entry).append('\0');
      }
    }
    return new SpecialEntries(overlooked, submodules, attributes.toString());
  }

  @Override
  public void close() {
    ScratchRepository.remove(index.file());
  }
}
