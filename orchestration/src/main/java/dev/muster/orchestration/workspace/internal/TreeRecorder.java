package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.Staging;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns a folder's files into a git tree, through an index of our own. Whatever an agent stages in
 * the real index therefore has no say in what is committed.
 */
final class TreeRecorder {
  private static final String UNKNOWN = "unknown";
  private static final int NESTING = 8;

  private final PrivateIndex index;
  private final Git git;
  private final Path root;
  private final Path scratch;
  private final Consumer<String> notices;
  private final Staging staging;
  private final LeftOutFiles rule;
  private WorkspaceNotes notes;

  /** What the last record left out by the rule, but for the files that we copied in. */
  private Map<LeftOutFiles.Reason, List<GitPath>> leftOut = Map.of();

  /** What the last record found in the folder and did not take. */
  private UncommittedFiles.Listing notTaken = new UncommittedFiles.Listing(List.of(), List.of());

  /** What our index holds, if that is known. */
  private Optional<String> indexed = Optional.empty();

  TreeRecorder(
      Git git,
      Path root,
      Path scratch,
      WorkspaceNotes notes,
      WorkspaceSecrets secrets,
      Consumer<String> notices) {
    this.index = new PrivateIndex(scratch.resolve("index"));
    this.git = git.withIndex(index);
    this.root = root;
    this.scratch = scratch;
    this.notes = notes;
    this.notices = notices;
    this.staging = new Staging(this.git, root, scratch);
    // Only a worktree has a link, and only there is anything committed.
    this.rule = new LeftOutFiles(this.git, root, secrets, !notes.link().isEmpty());
  }

  WorkspaceNotes notes() {
    return notes;
  }

  Path scratch() {
    return scratch;
  }

  LeftOutFiles rule() {
    return rule;
  }

  /**
   * Makes a new workspace's index and notes.
   *
   * @param seed the folder's real index, whose cached file times save reading every file again
   */
  void begin(Path seed, Set<GitPath> copied) throws IOException {
    notes = new WorkspaceNotes(notes.link(), copied, Map.of(), Map.of());
    notes.write(scratch);
    if (!index.copyFrom(seed)) {
      git.run("read-tree", "HEAD");
    }
  }

  /**
   * Dates the index now, for a folder that nobody has written to since the index was made. Git
   * reads every file that is as new as its index to the second, which after a checkout may be all
   * of them. A later edit is still seen: it gives a file a time no earlier than this, so either
   * that differs from its entry's, or the entry is as new as the index.
   */
  void trustIndex() {
    // By a write, since it must be the file system's clock, which can be behind ours.
    try (FileChannel file =
        FileChannel.open(index.file(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer first = ByteBuffer.allocate(1);
      file.read(first, 0);
      file.write(first.flip(), 0);
    } catch (IOException onlySlower) {
      // Git reads those files.
    }
  }

  /** Takes up an earlier host's index, or rebuilds it from the last tree if a power cut tore it. */
  void resume(String tree) throws IOException {
    index.unlock();
    ForeignCommits.indexIn(scratch).unlock();
    if (!Files.exists(index.file()) || !git.attempt("write-tree").succeeded()) {
      index.delete();
      git.run("read-tree", tree);
    }
  }

  /**
   * The tree of a checkout before any work. Repositories nested in it are the user's, and left
   * alone.
   */
  String recordAsFound() {
    remember(
        staging.status().untracked().stream()
            .filter(GitPath::isFolder)
            .collect(Collectors.toMap(path -> path, path -> UNKNOWN)),
        notes.ignored());
    return record(true);
  }

  /** The tree of the folder as it is now. */
  String record(boolean byMember) {
    Optional<String> known = indexed;
    indexed = Optional.empty();
    Staging.Status found = staging.status();
    Staging.Status others = byMember ? evenIfNested(found) : found;
    List<GitPath> added = new ArrayList<>();
    Map<GitPath, String> left = new HashMap<>();
    for (GitPath path : others.untracked()) {
      Optional<BasicFileAttributes> file = attributes(root, path);
      String stamp = stamp(file);
      if (!byMember || path.isFolder() || stamp.equals(notes.byProducts().get(path))) {
        left.put(path, stamp);
      } else if (notes
          .ignoredAt(path)
          .filter(at -> file.isEmpty() || file.get().lastModifiedTime().toMillis() <= at)
          .isPresent()) {
        notices.accept(
            "files that were ignored after a command, or before a rewind, are ignored no longer; they are still left out of the work");
        left.put(path, stamp);
      } else {
        added.add(path);
      }
    }
    remember(left, byMember ? notes.ignored() : withIgnored(found.ignored()));
    Map<GitPath, LeftOutFiles.Reason> out = rule.among(found.tracked().changed(), added);
    notTaken = new UncommittedFiles.Listing(new ArrayList<>(left.keySet()), others.ignored());
    notTaken.notIgnored().addAll(out.keySet());
    boolean changed = stage(found.tracked(), added, out);
    indexed = known.filter(tree -> !changed);
    return indexedTree();
  }

  /** Stands for a record, when another look has found nothing but these that the index lacks. */
  void foundOnly(List<GitPath> ignored) {
    leftOut = Map.of();
    notTaken = new UncommittedFiles.Listing(List.of(), ignored);
  }

  UncommittedFiles.Listing notTaken() {
    return notTaken;
  }

  /** Whether the index may have changed. */
  private boolean stage(
      Staging.Differences tracked, List<GitPath> added, Map<GitPath, LeftOutFiles.Reason> out) {
    leftOut =
        out.keySet().stream()
            .filter(path -> !notes.copied().contains(path))
            .collect(Collectors.groupingBy(out::get, TreeMap::new, Collectors.toList()));
    leftOutNotices().forEach(notices);
    // A folder that such a file has replaced stays as it was.
    List<GitPath> gone = Immutable.without(tracked.gone(), path -> isUnder(path, out.keySet()));
    List<GitPath> taken =
        Stream.concat(tracked.changed().stream(), added.stream())
            .filter(path -> !out.containsKey(path))
            .toList();
    staging.remove(gone);
    String warnings = staging.add(taken);
    // Git passes over a name that it cannot hold, such as .GIT, and still succeeds.
    if (warnings.contains("Ignoring path")) {
      notices.accept(
          "git cannot hold some file names, and they are left out of the work: " + warnings);
      notTaken.notIgnored().addAll(git.others());
    }
    return !gone.isEmpty() || !taken.isEmpty();
  }

  private static boolean isUnder(GitPath path, Set<GitPath> folders) {
    String raw = path.raw();
    return IntStream.range(0, raw.length())
        .anyMatch(
            at -> raw.charAt(at) == '/' && folders.contains(new GitPath(raw.substring(0, at))));
  }

  /** A sentence for each reason for which the last record left files out. */
  List<String> leftOutNotices() {
    return leftOut.entrySet().stream()
        .map(each -> each.getKey().describe(each.getValue()))
        .toList();
  }

  /** Keeps what is ignored now out of the work, should the rules that ignore it be taken back. */
  void rememberIgnored() {
    remember(notes.byProducts(), withIgnored(Secrets.ignoredPaths(git)));
  }

  /** Whether our index holds this tree. */
  boolean isAt(String tree) {
    return indexedTree().equals(tree);
  }

  private String indexedTree() {
    indexed = indexed.or(() -> Optional.of(git.run("write-tree").text()));
    return indexed.orElseThrow();
  }

  /** Writes the files in which a tree differs from the last; none, if that would lose a change. */
  boolean checkOut(String tree) {
    boolean done =
        isAt(tree) || git.attempt("read-tree", "-m", "-u", indexedTree(), tree).succeeded();
    indexed = Optional.of(tree).filter(now -> done);
    return done;
  }

  /** Makes the files a tree's, whatever is in the way. */
  void overwrite(String tree) {
    indexed = Optional.empty();
    List<GitPath> unsaved = leftOut.getOrDefault(LeftOutFiles.Reason.KEY, List.of());
    if (!unsaved.isEmpty()) {
      Set<GitPath> written =
          new HashSet<>(git.run("ls-files", "-z", "--with-tree=" + tree).paths());
      unsaved.stream().filter(written::contains).forEach(this::moveAside);
    }
    git.run("read-tree", "--reset", "-u", tree);
  }

  /** No branch can keep a file with a key, and the rest of it is somebody's work. */
  private void moveAside(GitPath path) {
    Path file = FileNames.resolve(root, path.name());
    Path aside =
        UncheckedIo.get(() -> Files.createTempFile(file.resolveSibling(""), "unsaved-", ""));
    UncheckedIo.run(() -> Files.move(file, aside, StandardCopyOption.REPLACE_EXISTING));
    notices.accept(
        Excerpts.line(path.toString(), 200)
            + " holds a key and was in the way; it is now "
            + aside);
  }

  /** Takes the index back to a tree, so that all else in the folder counts as a change. */
  void startFrom(String tree) {
    git.run("read-tree", "--reset", tree);
  }

  /** Whether another index is, byte for byte, ours. */
  boolean hasIndexOf(Path other) {
    try {
      return Files.mismatch(index.file(), other) < 0;
    } catch (IOException gone) {
      return false;
    }
  }

  /** Replaces another index with ours, under git's lock for it. False if that could not be done. */
  boolean copyIndexTo(Path other) {
    Path lock = other.resolveSibling("index.lock");
    try {
      Files.copy(index.file(), lock, StandardCopyOption.COPY_ATTRIBUTES);
      Files.move(lock, other, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException lockedOrGone) {
      return false;
    }
  }

  /**
   * Git does not look into a nested repository, such as a scaffolding tool makes, unless the index
   * has a path under it. A placeholder gives it one for as long as the listing takes.
   */
  private Staging.Status evenIfNested(Staging.Status first) {
    Staging.Status found = first;
    List<GitPath> placeholders = new ArrayList<>();
    for (int depth = 0; depth < NESTING; depth++) {
      List<GitPath> nested =
          found.untracked().stream()
              .filter(path -> path.isFolder() && !notes.byProducts().containsKey(path))
              .filter(path -> !rule.secrets().rule().hasName(path.name()))
              .toList();
      if (nested.isEmpty()) {
        break;
      }
      String blob = git.run("hash-object", "--stdin").text();
      List<GitPath> entries = new ArrayList<>();
      for (GitPath folder : nested) {
        notices.accept(
            Excerpts.line(folder.toString(), 200)
                + " is a git repository of its own; its files are part of the work, and its history is not");
        placeholders.add(new GitPath(folder.raw() + ".muster-placeholder"));
        entries.add(new GitPath("100644 " + blob + "\t" + folder.raw() + ".muster-placeholder"));
      }
      git.runWithInput(GitPath.join(entries), "update-index", "-z", "--index-info");
      found = staging.status();
    }
    if (!placeholders.isEmpty()) {
      git.runWithInput(
          GitPath.join(placeholders), "update-index", "--force-remove", "-z", "--stdin");
    }
    return found;
  }

  /** A member that rewrites .gitignore must not thereby commit what a check left ignored. */
  private Map<GitPath, Long> withIgnored(List<GitPath> paths) {
    Map<GitPath, Long> ignored = new HashMap<>(notes.ignored());
    long now = System.currentTimeMillis();
    paths.forEach(path -> ignored.put(path, now));
    return ignored;
  }

  private void remember(Map<GitPath, String> byProducts, Map<GitPath, Long> ignored) {
    WorkspaceNotes next = new WorkspaceNotes(notes.link(), notes.copied(), byProducts, ignored);
    if (!next.equals(notes)) {
      notes = next;
      UncheckedIo.run(() -> notes.write(scratch));
    }
  }

  /** Whether the last tree holds all of these. */
  boolean holds(List<GitPath> paths) {
    return new HashSet<>(git.run("ls-files", "-z").paths()).containsAll(paths);
  }

  String diff(String from, String to, int limit) {
    return new PatchReader(git).withSummary(from, to, limit);
  }

  static String stamp(Optional<BasicFileAttributes> file) {
    return file.map(known -> known.size() + " " + known.lastModifiedTime()).orElse(UNKNOWN);
  }

  static Optional<BasicFileAttributes> attributes(Path root, GitPath path) {
    try {
      Optional<Path> file = path.under(root).filter(found -> !path.isFolder());
      return file.isEmpty()
          ? Optional.empty()
          : Optional.of(
              Files.readAttributes(
                  file.get(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }
}
