package dev.muster.orchestration.apply.internal;

import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.workspace.internal.GitCommands;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what a tree already has of some work, so that only the rest is merged. From the work's own
 * base, a follow-up would conflict with the lines that an earlier apply brought, and could not take
 * one of them away. So each file gets as its base the latest version that the user's came from.
 *
 * <p>An earlier apply is only a hint, since the user may have discarded it with git: the files
 * decide. Every call blocks.
 */
final class AppliedParts {
  private static final int MOST_EARLIER = 10;
  private static final int MOST_COMMITS = 1000;
  private static final int MOST_BRANCHES = 200;

  private final ScratchGit scratch;
  private final SavedWork work;
  private final List<Note> earlier = new ArrayList<>();

  /** Empty for a detached {@code HEAD}. */
  private final String branch;

  /** Each version that a commit gave a file after the base. Earlier ones may be the user's own. */
  private final List<TreeChanges.Entry> versions;

  /** The files whose applied lines the user has changed, in the last tree that was asked about. */
  final Set<String> edited = new TreeSet<>();

  /**
   * What an apply brought. It is stored with its checkpoint, as a line that begins with a version.
   *
   * @param otherBranches those that it did not go to, between spaces; a later one may have its
   *     files
   * @param chosen the files and folders; none for all
   */
  record Note(String id, String base, String tree, String otherBranches, List<String> chosen) {
    private static final String VERSION = "1";

    String write() {
      return Stream.concat(Stream.of(VERSION, id, base, tree, otherBranches), chosen.stream())
          .map(part -> GitPath.named(part).raw())
          .collect(Collectors.joining("\0"));
    }

    static Optional<Note> read(String text) {
      List<String> parts =
          Stream.of(text.split("\0", -1)).map(raw -> new GitPath(raw).name()).toList();
      if (!text.isEmpty() && (parts.size() < 5 || !parts.get(0).equals(VERSION))) {
        throw new MusterException("an earlier apply was stored by a newer version of Muster");
      }
      return text.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Note(
                  parts.get(1),
                  parts.get(2),
                  parts.get(3),
                  parts.get(4),
                  parts.subList(5, parts.size())));
    }

    boolean covers(TreeEntry entry) {
      return chosen.isEmpty()
          || chosen.stream().anyMatch(top -> RelativePaths.isWithin(entry.path().name(), top));
    }
  }

  AppliedParts(ScratchGit scratch, SavedWork work, List<String> notes) {
    this.scratch = scratch;
    this.work = work;
    Git git = scratch.git();
    String base = GitCommands.commitOf(work.from);
    String result = GitCommands.commitOf(work.to);
    List<String> commits =
        git.run(
                "rev-list",
                "--ancestry-path",
                "--no-merges",
                "--max-count=" + MOST_COMMITS,
                base + ".." + result,
                "--")
            .text()
            .lines()
            .toList();
    // Anyone may have emptied or deleted a file, so that shows nothing of where it came from.
    String empty = git.run("hash-object", "--stdin").text();
    versions =
        Immutable.without(
            new TreeChanges(git).in(commits),
            version -> TreeEntry.isAbsent(version.mode()) || version.object().equals(empty));
    branch = git.attempt("symbolic-ref", "--quiet", "HEAD").text();
    // The user may have merged the branch themselves.
    String merged = git.attempt("merge-base", "HEAD", result).text();
    if (!merged.equals(base)
        && git.attempt("merge-base", "--is-ancestor", base, merged).succeeded()) {
      earlier.add(new Note(work.id, work.from.state(), merged, "", List.of()));
    }
    // A base that has moved holds the user's work, with all that was applied before.
    List<Note> own =
        notes.stream()
            .flatMap(note -> Note.read(note).stream())
            .filter(note -> note.id().equals(work.id) && note.base().equals(work.from.state()))
            .toList();
    Immutable.last(own, MOST_EARLIER).stream()
        .filter(note -> git.attempt("cat-file", "-e", note.tree()).succeeded())
        .forEach(earlier::add);
  }

  /** For the apply that is being drafted. */
  Note note(List<String> chosen) {
    String others =
        scratch
            .git()
            .run(
                "for-each-ref",
                "--format=%(refname)",
                "--sort=-committerdate",
                "--count=" + MOST_BRANCHES,
                "refs/heads")
            .text()
            .lines()
            .filter(other -> !other.equals(branch))
            .collect(Collectors.joining(" "));
    return new Note(work.id, work.from.state(), work.to.state(), others, chosen);
  }

  /** Every path that the work changes, or that an earlier part of it did. */
  Set<GitPath> paths() {
    Set<GitPath> paths = new LinkedHashSet<>();
    work.entries.forEach(entry -> paths.addAll(List.of(entry.from(), entry.path())));
    versions.forEach(version -> paths.add(version.path()));
    earlier.forEach(
        note -> scratch.between(note.base(), note.tree()).forEach(e -> paths.add(e.path())));
    return paths;
  }

  boolean hasEarlier() {
    return !earlier.isEmpty();
  }

  /** The tree from which to merge the work into this one. */
  String baseFor(String ours) {
    String base = work.from.state();
    edited.clear();
    for (Note note : earlier) {
      boolean elsewhere =
          (" " + note.otherBranches() + " ").contains(" " + branch + " ") && !branch.isEmpty();
      List<TreeEntry> brought = scratch.between(base, note.tree());
      Map<GitPath, String> since = versionsSince(note.tree(), ours, brought);
      base =
          scratch.with(
              base,
              brought.stream()
                  .filter(note::covers)
                  .filter(
                      entry ->
                          isKept(
                              entry, since.getOrDefault(entry.path(), entry.after()), elsewhere)));
    }
    // However it came there, a file that is just as the team once had it has nothing of the user's.
    Set<GitPath> teams =
        versions.stream()
            .map(v -> new GitPath(v.mode() + " " + v.object() + "\t" + v.path().raw()))
            .collect(Collectors.toSet());
    return scratch.with(
        base, scratch.between(base, ours).stream().filter(e -> teams.contains(e.indexInfo())));
  }

  /** Our version of each path that differs from a tree's, followed through the user's renames. */
  private Map<GitPath, String> versionsSince(String tree, String ours, List<TreeEntry> brought) {
    Set<GitPath> teams = brought.stream().map(TreeEntry::path).collect(Collectors.toSet());
    Map<GitPath, String> since = new HashMap<>();
    for (TreeEntry entry : TreeEntry.between(scratch.git(), tree, ours, true)) {
      entry.withoutRename().forEach(side -> since.put(side.path(), side.after()));
      if (!teams.contains(entry.path())) {
        since.put(entry.from(), entry.after());
      }
    }
    return since;
  }

  /**
   * It was discarded if our file lacks some of its lines for certain, and has none for certain.
   *
   * @param elsewhere whether it went to another branch, so that lines which differ are no edit of
   *     it
   */
  private boolean isKept(TreeEntry brought, String ours, boolean elsewhere) {
    edited.remove(brought.path().name());
    if (ours.equals(brought.after()) || ours.equals(brought.before())) {
      return ours.equals(brought.after());
    }
    boolean kept = !elsewhere && !TreeEntry.isAbsent(brought.after());
    if (Stream.of(ours, brought.before(), brought.after()).allMatch(TreeEntry::isFile)) {
      String own = TreeEntry.objectOf(ours);
      String before = TreeEntry.objectOf(brought.before());
      String after = TreeEntry.objectOf(brought.after());
      if (before.equals(after)) {
        return ours.startsWith(brought.after().substring(0, brought.after().indexOf(' ')));
      }
      if (!scratch.wouldGain(own, before, after, true)) {
        return true;
      }
      kept =
          kept
              && !own.equals(before)
              && (!scratch.wouldGain(own, before, after, false)
                  || scratch.wouldGain(own, after, before, false));
    }
    if (kept) {
      edited.add(brought.path().name());
    }
    return kept;
  }
}
