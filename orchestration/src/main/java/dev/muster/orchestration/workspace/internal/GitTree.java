package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.checkfile.internal.FileTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of a git tree, read when they are first asked for. Not thread-safe. */
final class GitTree implements FileTree {
  private static final int LARGEST_TEXT = 4 * 1024 * 1024;

  private final Git git;
  private final String id;
  private @Nullable Map<String, String> listed;

  GitTree(Git git, String id) {
    this.git = git;
    this.id = id;
  }

  private Map<String, String> entries() {
    if (listed != null) {
      return listed;
    }
    Map<String, String> entries = new HashMap<>();
    for (GitPath line : git.run("ls-tree", "-r", "-z", "--full-tree", id).paths()) {
      // A mode of six digits, a type, an object, a tab and the path.
      String text = line.name();
      int tab = text.indexOf('\t');
      entries.put(
          text.substring(tab + 1),
          text.substring(0, 6) + text.substring(text.lastIndexOf(' ', tab), tab));
    }
    listed = entries;
    return entries;
  }

  String id() {
    return id;
  }

  /** A file's mode and object, as {@code git update-index --index-info} wants them. */
  Optional<String> entry(String path) {
    return Optional.ofNullable(entries().get(path));
  }

  /** The line for {@code git update-index --index-info} that makes a path as it is here. */
  GitPath indexInfo(String path) {
    return GitPath.named(entry(path).orElse("0 " + "0".repeat(id.length())) + "\t" + path);
  }

  @Override
  public Set<String> paths() {
    return entries().keySet();
  }

  @Override
  public Optional<String> text(String path) {
    return entry(path)
        .filter(entry -> entry.startsWith("100"))
        .map(
            entry ->
                git.head(LARGEST_TEXT, "cat-file", "blob", entry.substring("100644 ".length())))
        .filter(blob -> !blob.isCut())
        .map(blob -> FileNames.decode(blob.bytes()));
  }

  @Override
  public List<String> containing(String text) {
    return git
        .attempt(FileNames.encode(text), "grep", "--no-color", "-lzaF", "-f", "-", id, "--")
        .paths()
        .stream()
        .map(found -> found.name().substring(id.length() + 1))
        .toList();
  }
}
