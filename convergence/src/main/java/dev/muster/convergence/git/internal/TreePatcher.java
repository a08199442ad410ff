package dev.muster.convergence.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The fast path for the commonest change, a save of files that the tree already has. Git stores the
 * new contents, and their ids are written over the old ones in the trees above them. Going through
 * the index would read and write an entry for every file of the project, twice.
 */
final class TreePatcher {
  private static final int MOST_PATHS = 32;
  private static final int MOST_BYTES = 1 << 20;
  private static final String FOLDER = "40000";

  private final Git git;
  private final ScratchRepository scratch;
  private final Path root;

  /** An entry of a tree, with where its id starts in the tree's bytes. */
  private record Entry(String mode, int idAt, String id) {}

  TreePatcher(Git git, ScratchRepository scratch, Path root) {
    this.git = git;
    this.scratch = scratch;
    this.root = root;
  }

  /** The tree with these paths as they are now; empty if any of them needs the index. */
  Optional<String> apply(String tree, Set<String> paths) {
    if (paths.size() > MOST_PATHS) {
      return Optional.empty();
    }
    List<String> saved = new ArrayList<>();
    for (String path : paths) {
      Path file = FileNames.resolve(root, path);
      Optional<Entry> entry = find(tree, path);
      if (entry.isEmpty() && Files.notExists(file, NOFOLLOW_LINKS)) {
        continue; // An editor's temporary file, which came and went.
      }
      if (entry.isEmpty() || !canSkipIndex(path, file, entry.get().mode())) {
        return Optional.empty();
      }
      saved.add(path);
    }
    if (saved.isEmpty()) {
      return Optional.of(tree);
    }
    Git.Output hashed =
        git.attempt(GitPathLists.join(saved, '\n'), "hash-object", "-w", "--stdin-paths");
    if (!hashed.succeeded()) {
      return Optional.empty();
    }
    List<String> blobs = hashed.text().lines().toList();
    String edited = tree;
    for (int i = 0; i < saved.size(); i++) {
      edited = replace(edited, saved.get(i), blobs.get(i));
    }
    return Optional.of(edited);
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
      return mode.equals(executable ? "100755" : "100644")
          && new String(in.readNBytes(MOST_BYTES), ISO_8859_1).indexOf('\r') < 0;
    } catch (IOException e) {
      return false;
    }
  }

  private Optional<Entry> find(String tree, String path) {
    int slash = path.indexOf('/');
    return slash < 0
        ? entry(tree, path)
        : entry(tree, path.substring(0, slash))
            .filter(entry -> entry.mode().equals(FOLDER))
            .flatMap(entry -> find(entry.id(), path.substring(slash + 1)));
  }

  private String replace(String tree, String path, String blob) {
    int slash = path.indexOf('/');
    Entry entry = entry(tree, slash < 0 ? path : path.substring(0, slash)).orElseThrow();
    String id = slash < 0 ? blob : replace(entry.id(), path.substring(slash + 1), blob);
    if (id.equals(entry.id())) {
      return tree;
    }
    byte[] bytes = scratch.readTree(git, tree).clone();
    System.arraycopy(HexFormat.of().parseHex(id), 0, bytes, entry.idAt(), id.length() / 2);
    return scratch.writeTree(bytes, id.length());
  }

  /** A tree is a row of entries: a mode, a space, a name, a zero and the bytes of an id. */
  private Optional<Entry> entry(String tree, String name) {
    byte[] bytes = scratch.readTree(git, tree);
    String text = new String(bytes, ISO_8859_1);
    String wanted = new String(FileNames.encode(name), ISO_8859_1) + "\0";
    int idBytes = tree.length() / 2;
    int start = 0;
    while (start < bytes.length) {
      int space = text.indexOf(' ', start);
      int idAt = text.indexOf('\0', space) + 1;
      if (text.startsWith(wanted, space + 1)) {
        return Optional.of(
            new Entry(
                text.substring(start, space),
                idAt,
                HexFormat.of().formatHex(bytes, idAt, idAt + idBytes)));
      }
      start = idAt + idBytes;
    }
    return Optional.empty();
  }

  static <A extends BasicFileAttributes> Optional<A> attributes(Path file, Class<A> kind) {
    try {
      return Optional.of(Files.readAttributes(file, kind, NOFOLLOW_LINKS));
    } catch (IOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }
}
