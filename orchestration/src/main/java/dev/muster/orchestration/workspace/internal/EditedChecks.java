package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.orchestration.checkfile.internal.CheckFiles;
import dev.muster.orchestration.checkfile.internal.CheckFiles.PutBack;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The edits to a run's checks in one save: to show, and to undo. Both come from the same trees, so
 * what is undone is what was shown. Every call blocks.
 */
final class EditedChecks {
  /** Stands for all edits beyond the most that are listed, when they are put back or allowed. */
  private static final String ALL_OTHERS = ".";

  private static final int MOST_LISTED = 500;
  private static final int MOST_DIFFS = 50;
  private static final int DIFF_LIMIT = 6000;
  private static final int ALL_DIFFS_LIMIT = 60_000;

  private final Git git;
  private final String start;
  private final GitTree base;
  private final GitTree work;

  /** Those of old files come first. */
  private final List<PutBack> edits;

  /**
   * @param git one that writes its objects elsewhere than in the user's repository
   * @param index one that may be overwritten
   * @param allowed for each file whose edits are allowed, the commit or tree that holds them
   */
  EditedChecks(
      Git git,
      PrivateIndex index,
      RunSpec spec,
      String start,
      String tree,
      Map<String, String> allowed) {
    this.git = git.withIndex(index);
    this.start = start;
    this.work = new GitTree(git, tree);
    this.base = new GitTree(git, withAllowed(allowed));
    this.edits =
        new CheckFiles(spec, base, work)
            .among(changed(base.id(), tree), allowed.keySet()).stream()
                .sorted(Comparator.comparing(this::isAdded).thenComparing(PutBack::path))
                .toList();
  }

  private String withAllowed(Map<String, String> allowed) {
    Map<String, GitTree> trees = new HashMap<>();
    Map<String, String> byPath = new HashMap<>(allowed);
    String others = byPath.remove(ALL_OTHERS);
    if (others != null) {
      changed(start, others).forEach(path -> byPath.putIfAbsent(path, others));
    }
    List<GitPath> entries = new ArrayList<>();
    byPath.forEach(
        (path, holder) ->
            entries.add(trees.computeIfAbsent(holder, id -> new GitTree(git, id)).indexInfo(path)));
    return TreeChanges.edit(git, start, entries);
  }

  private List<String> changed(String from, String to) {
    return git
        .run(
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            "--no-renames",
            "--ignore-submodules=none",
            from,
            to)
        .paths()
        .stream()
        .map(GitPath::name)
        .toList();
  }

  private boolean isAdded(PutBack edit) {
    return !base.paths().contains(edit.path());
  }

  /** Whatever is not shown is still put back, and says where it can be read. */
  List<CheckEdit> describe(UnaryOperator<String> mask) {
    List<CheckEdit> listed = new ArrayList<>();
    int room = ALL_DIFFS_LIMIT;
    for (PutBack edit : edits.subList(0, Math.min(edits.size(), MOST_LISTED))) {
      String diff =
          room > 0 && listed.size() < MOST_DIFFS
              ? mask.apply(diff(edit))
              : "[This diff is not shown, since there are too many. Read the file.]";
      room -= diff.length();
      listed.add(new CheckEdit(edit.path(), isAdded(edit), diff));
    }
    if (edits.size() > MOST_LISTED) {
      listed.add(
          new CheckEdit(
              ALL_OTHERS,
              isAdded(edits.get(MOST_LISTED)),
              "[This stands for " + (edits.size() - MOST_LISTED) + " more files of checks.]"));
    }
    return listed;
  }

  /** Of a Rust file, the tests alone: the rest is the work. */
  private String diff(PutBack edit) {
    String path = edit.path();
    String from =
        path.endsWith(".rs") && edit.text().isPresent()
            ? TreeChanges.edit(git, work.id(), List.of(indexInfo(edit)))
            : base.id();
    Git.Output diff = diff(from, path, 3);
    if (diff.isCut()) {
      diff = diff(from, path, 0);
    }
    String text = diff.text();
    if (text.indexOf('\0') >= 0) {
      return "[A binary file.]";
    }
    // At a line's end, so that half of a key is not left where the whole would be masked.
    return diff.isCut()
        ? text.substring(0, text.lastIndexOf('\n') + 1)
            + "[The diff is cut off here, and the file has more edits. Read it before you allow them.]"
        : text;
  }

  /** As text, whatever the work's own {@code .gitattributes} would hide. */
  private Git.Output diff(String from, String path, int context) {
    return git.head(
        DIFF_LIMIT,
        "diff-tree",
        "--patch",
        "--text",
        "--unified=" + context,
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        from,
        work.id(),
        "--",
        pathspec(path));
  }

  /** The platform's charset may not pass other characters to git, so they match any. */
  private static String pathspec(String path) {
    return ":(glob)" + path.replaceAll("[*?\\[\\\\]", "\\\\$0").replaceAll("[^ -~]+", "*");
  }

  /**
   * What {@code git update-index --index-info} needs in order to undo the edits with these paths.
   */
  List<GitPath> undoing(List<String> paths) {
    Stream<PutBack> listed =
        edits.stream().limit(MOST_LISTED).filter(edit -> paths.contains(edit.path()));
    Stream<PutBack> others =
        edits.stream().skip(MOST_LISTED).filter(any -> paths.contains(ALL_OTHERS));
    return Stream.concat(listed, others).map(this::indexInfo).toList();
  }

  private GitPath indexInfo(PutBack edit) {
    if (edit.text().isEmpty()) {
      return base.indexInfo(edit.path());
    }
    boolean executable = base.entry(edit.path()).orElse("").startsWith("100755");
    String blob =
        git.runWithInput(FileNames.encode(edit.text().get()), "hash-object", "-w", "--stdin")
            .text();
    return GitPath.named((executable ? "100755 " : "100644 ") + blob + "\t" + edit.path());
  }
}
