package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Turns a folder's files into a git tree, through an index of our own. Whatever an agent stages in
 * the real index therefore has no say in what is committed.
 */
final class TreeRecorder {
  private static final String UNKNOWN = "unknown";

  private final Git git;
  private final Path root;
  private final Path scratch;
  private final Consumer<String> notices;
  private WorkspaceNotes notes;

  TreeRecorder(Git git, Path root, Path scratch, WorkspaceNotes notes, Consumer<String> notices) {
    this.git = git.with("GIT_INDEX_FILE", scratch.resolve("index").toString());
    this.root = root;
    this.scratch = scratch;
    this.notes = notes;
    this.notices = notices;
  }

  /**
   * Makes a new workspace's index and notes.
   *
   * @param seed the folder's real index, whose cached file times save reading every file again
   */
  void begin(Path seed) throws IOException {
    notes.write(scratch);
    if (Files.exists(seed)) {
      // Git compares the index's own time with its entries' to catch edits made in the same tick.
      Files.copy(
          seed,
          scratch.resolve("index"),
          StandardCopyOption.COPY_ATTRIBUTES,
          StandardCopyOption.REPLACE_EXISTING);
    } else {
      git.run("read-tree", "HEAD");
    }
  }

  /** Takes up an earlier host's index, or rebuilds it from the last tree if a power cut tore it. */
  void resume(String tree) throws IOException {
    Files.deleteIfExists(scratch.resolve("index.lock"));
    if (!Files.exists(scratch.resolve("index")) || !git.attempt("write-tree").succeeded()) {
      Files.deleteIfExists(scratch.resolve("index"));
      git.run("read-tree", tree);
    }
  }

  /** The tree of the folder as it is now. */
  String record(boolean byMember) {
    git.run("add", "--update");
    List<GitPath> added = new ArrayList<>();
    Map<GitPath, String> left = new HashMap<>();
    for (GitPath path : git.run("ls-files", "-z", "--others", "--exclude-standard").paths()) {
      if (notes.copied().contains(path)) {
        continue;
      }
      String stamp = path.isFolder() ? UNKNOWN : stamp(path);
      if (!byMember || stamp.equals(notes.byProducts().get(path))) {
        left.put(path, stamp);
      } else if (path.isFolder()) {
        notices.accept(
            Excerpts.line(path.toString(), 200)
                + " is a git repository of its own, and its files are left out of the work");
      } else {
        added.add(path);
      }
    }
    remember(left);
    if (!added.isEmpty()) {
      String errors =
          git.feed(
                  GitPath.join(added),
                  "update-index",
                  "--add",
                  "--remove",
                  "--replace",
                  "-z",
                  "--stdin")
              .errors();
      // Git passes over a name that it cannot hold, such as .GIT, and still succeeds.
      if (errors.contains("Ignoring path")) {
        notices.accept(
            "git cannot hold some file names, and they are left out of the work: " + errors);
      }
    }
    return git.run("write-tree").text();
  }

  private void remember(Map<GitPath, String> byProducts) {
    if (!byProducts.equals(notes.byProducts())) {
      notes = new WorkspaceNotes(notes.link(), notes.copied(), byProducts);
      try {
        notes.write(scratch);
      } catch (IOException e) {
        throw new MusterException(Failures.describe(e), e);
      }
    }
  }

  /** Whether the last tree holds all of these. */
  boolean holds(List<GitPath> paths) {
    return new HashSet<>(git.run("ls-files", "-z").paths()).containsAll(paths);
  }

  String diff(String from, String to, int limit) {
    Git.Output diff =
        git.head(
            limit,
            "diff-tree",
            "--patch",
            "--stat=120",
            "--stat-count=200",
            "--find-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            from,
            to);
    return diff.isCut()
        ? diff.text()
            + "\n[The diff is cut off here. Read the rest of the files that are listed at its top.]"
        : diff.text();
  }

  private String stamp(GitPath path) {
    try {
      Optional<Path> file = path.under(root);
      if (file.isEmpty()) {
        return UNKNOWN;
      }
      BasicFileAttributes attributes =
          Files.readAttributes(file.get(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return attributes.size() + " " + attributes.lastModifiedTime();
    } catch (IOException gone) {
      return UNKNOWN;
    }
  }
}
