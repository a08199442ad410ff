package dev.muster.convergence.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The fast path for the commonest changes: files saved, made or removed in folders that the tree
 * already has. Git stores the new contents, and only the trees above them are written anew. Going
 * through the index would read and write an entry for every file of the project, twice.
 */
final class TreePatcher {
  private static final int MOST_PATHS = 32;
  private static final int MOST_BYTES = 1 << 20;
  private static final String FOLDER = "40000";
  private static final String PLAIN = "100644";

  private final Git git;
  private final ScratchRepository scratch;
  private final Path root;

  /** An entry of a tree, with where it starts and ends in the tree's bytes. */
  private record Entry(String mode, int start, int end, String id) {}

  TreePatcher(Git git, ScratchRepository scratch, Path root) {
    this.git = git;
    this.scratch = scratch;
    this.root = root;
  }

  /**
   * The tree with these paths as they are now; empty if any of them needs the index.
   *
   * @param mayRemove whether a missing file was surely deleted, and has not left a sparse checkout
   */
  Optional<String> apply(String tree, Set<String> paths, boolean mayRemove) {
    if (paths.size() > MOST_PATHS) {
      return Optional.empty();
    }
    List<String> saved = new ArrayList<>();
    List<String> made = new ArrayList<>();
    String edited = tree;
    for (String path : paths) {
      Path file = FileNames.resolve(root, path);
      Optional<Entry> entry = find(edited, path);
      if (Files.notExists(file, NOFOLLOW_LINKS)) {
        if (entry.isEmpty()) {
          continue; // An editor's temporary file, which came and went.
        }
        if (!mayRemove
            || !entry.get().mode().startsWith("100")
            || isAlone(edited, path, entry.get())) {
          return Optional.empty();
        }
        edited = put(edited, path, "", "");
      } else if (canSkipIndex(path, file, entry.map(Entry::mode).orElse(PLAIN))
          && (entry.isPresent() || canAdd(edited, path))) {
        saved.add(path);
        made.addAll(entry.isEmpty() ? List.of(path) : List.of());
      } else {
        return Optional.empty();
      }
    }
    if (saved.isEmpty()) {
      return Optional.of(edited);
    }
    if (!made.isEmpty() && mayBeIgnored(made)) {
      return Optional.empty();
    }
    Git.Output hashed =
        git.attempt(GitPathLists.join(saved, '\n'), "hash-object", "-w", "--stdin-paths");
    if (!hashed.succeeded()) {
      return Optional.empty();
    }
    List<String> blobs = hashed.text().lines().toList();
    for (int i = 0; i < saved.size(); i++) {
      String path = saved.get(i);
      edited = put(edited, path, find(edited, path).map(Entry::mode).orElse(PLAIN), blobs.get(i));
    }
    return Optional.of(edited);
  }

  /** Git keeps no empty folder. */
  private boolean isAlone(String tree, String path, Entry entry) {
    return entry.start() == 0
        && entry.end() == scratch.readTree(git, folderOf(tree, path).orElseThrow()).length;
  }

  /** Where letter case or the form of an accent is ignored, two names may be the same file. */
  private boolean canAdd(String tree, String path) {
    String name = RelativePaths.name(path);
    return !path.startsWith(":")
        && name.chars().allMatch(letter -> letter < 128)
        && !RelativePaths.isVersionControl(name)
        && folderOf(tree, path)
            .filter(
                folder -> entries(folder).keySet().stream().noneMatch(raw(name)::equalsIgnoreCase))
            .isPresent();
  }

  private boolean mayBeIgnored(List<String> paths) {
    Git.Output ignored =
        git.attempt(GitPathLists.join(paths, '\0'), "check-ignore", "--no-index", "-z", "--stdin");
    return ignored.succeeded() || !ignored.errors().isEmpty();
  }

  /** What git does with a carriage return depends on the index, so such a file cannot skip it. */
  private boolean canSkipIndex(String path, Path file, String mode) {
    Optional<PosixFileAttributes> found =
        attributes(file, PosixFileAttributes.class)
            .filter(it -> it.isRegularFile() && it.size() <= MOST_BYTES);
    if (found.isEmpty()
        || path.startsWith("\"")
        || path.chars().anyMatch(Character::isISOControl)) {
      return false;
    }
    scratch.addWritten(found.get().size());
    boolean executable = found.get().permissions().contains(PosixFilePermission.OWNER_EXECUTE);
    try (InputStream in = Files.newInputStream(file)) {
      return mode.equals(executable ? "100755" : PLAIN)
          && new String(in.readNBytes(MOST_BYTES), ISO_8859_1).indexOf('\r') < 0;
    } catch (IOException e) {
      return false;
    }
  }

  private Optional<Entry> find(String tree, String path) {
    return folderOf(tree, path).map(folder -> entries(folder).get(raw(RelativePaths.name(path))));
  }

  /** The id of the tree that holds a path, or would. */
  private Optional<String> folderOf(String tree, String path) {
    return path.contains("/")
        ? find(tree, RelativePaths.parent(path))
            .filter(entry -> entry.mode().equals(FOLDER))
            .map(Entry::id)
        : Optional.of(tree);
  }

  /** The tree with this object at a path whose folder it has; with no mode, without the path. */
  private String put(String tree, String path, String mode, String id) {
    String[] names = path.split("/", 2);
    String name = raw(names[0]);
    Map<String, Entry> entries = entries(tree);
    Entry old = entries.get(name);
    String entry =
        names.length > 1
            ? entry(FOLDER, name, put(requireNonNull(old).id(), names[1], mode, id))
            : mode.isEmpty() ? "" : entry(mode, name, id);
    String text = new String(scratch.readTree(git, tree), ISO_8859_1);
    // Git sorts a folder as if its name ended in a slash.
    int start =
        old != null
            ? old.start()
            : entries.entrySet().stream()
                .filter(
                    it ->
                        (it.getKey() + (it.getValue().mode().equals(FOLDER) ? "/" : ""))
                                .compareTo(name)
                            > 0)
                .mapToInt(it -> it.getValue().start())
                .findFirst()
                .orElse(text.length());
    String edited =
        text.substring(0, start) + entry + text.substring(old == null ? start : old.end());
    return edited.equals(text)
        ? tree
        : scratch.writeTree(edited.getBytes(ISO_8859_1), tree.length());
  }

  private static String entry(String mode, String name, String id) {
    return mode + " " + name + "\0" + new String(HexFormat.of().parseHex(id), ISO_8859_1);
  }

  /** A tree is a row of entries: a mode, a space, a name, a zero and the bytes of an id. */
  private Map<String, Entry> entries(String tree) {
    byte[] bytes = scratch.readTree(git, tree);
    String text = new String(bytes, ISO_8859_1);
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (int start = 0; start < bytes.length; ) {
      int space = text.indexOf(' ', start);
      int idAt = text.indexOf('\0', space) + 1;
      int end = idAt + tree.length() / 2;
      entries.put(
          text.substring(space + 1, idAt - 1),
          new Entry(
              text.substring(start, space),
              start,
              end,
              HexFormat.of().formatHex(bytes, idAt, end)));
      start = end;
    }
    return entries;
  }

  /** A character for each byte. */
  private static String raw(String name) {
    return new String(FileNames.encode(name), ISO_8859_1);
  }

  static <A extends BasicFileAttributes> Optional<A> attributes(Path file, Class<A> kind) {
    try {
      return Optional.of(Files.readAttributes(file, kind, NOFOLLOW_LINKS));
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }
}
