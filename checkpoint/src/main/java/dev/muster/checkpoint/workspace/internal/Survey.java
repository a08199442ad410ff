package dev.muster.checkpoint.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.git.internal.Ignores;
import dev.muster.checkpoint.git.internal.Repository;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.GeneratedFiles;
import dev.muster.core.text.internal.RelativePaths;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The first half of a capture: lists and stats what may have changed, and finds the files to read.
 * It reads none of them, so that a workspace past a limit is refused quickly.
 *
 * <p>As with git, what has been captured stays captured when a new rule ignores it. Otherwise an
 * agent could put its edits out of a rewind's reach with one line in a {@code .gitignore}.
 */
final class Survey {
  private static final int BACKLOG = 8;

  /** Only a rule that ignores all in a folder matches this name. */
  private static final String ANY_NAME = "\u0001";

  /**
   * What changed this lately may change again with the same stat, since file systems' clocks tick
   * as seldom as every two seconds. So it is read again at the next scan.
   */
  private static final long UNSETTLED_MILLIS = 3000;

  private final long settled;
  private final Path root;
  private final Bounds bounds;
  private final ChangeFeed feed;
  private final Repositories repositories;
  private final BiPredicate<Node, Stat> unchanged;
  private final Job job;
  private final Crew crew;
  private final AtomicLong entries = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong looked = new AtomicLong();
  private final List<Unread> unread = new ArrayList<>();
  private final List<String> ignored = Collections.synchronizedList(new ArrayList<>());
  private final FolderSecrets secrets;

  /** Those of what the last capture kept out, by which it is known under a new name. */
  private final Set<Long> identities = new HashSet<>();

  /**
   * @param unread a folder's files together
   * @param ignored the ignored paths that the rule for secrets may not know yet; a folder's ends in
   *     a slash
   */
  record Found(List<Unread> unread, List<String> ignored) {}

  /** A file or link whose content is wanted. */
  record Unread(Draft draft, Path file, String path, Stat stat, boolean settled, Ignores ignores) {
    /** Whether it was captured before, or git tracks it. */
    boolean isKnown() {
      return (draft.previous != null && draft.previous.isFollowed) || ignores.tracks(draft.name);
    }

    Node uncovered(PathContent.Kind why) {
      return new Node(draft.name, Stamps.of(why, file, path, stat, Set.of()));
    }
  }

  /**
   * A folder that is to be listed.
   *
   * @param isOutput whether it is, or lies in, a folder of build output that is ignored throughout
   */
  private record Visit(
      Draft draft,
      Path folder,
      String path,
      Suspects suspects,
      boolean deep,
      Ignores ignores,
      boolean isOutput,
      int depth) {}

  /** The test says whether a file's stat proves it to be as it was captured. */
  Survey(
      Path root,
      Bounds bounds,
      ChangeFeed feed,
      Repositories repositories,
      FolderSecrets secrets,
      BiPredicate<Node, Stat> unchanged,
      Job job,
      Executor executor) {
    this.secrets = secrets;
    this.root = root;
    this.bounds = bounds;
    this.settled = bounds.fileTime().getAsLong() - UNSETTLED_MILLIS;
    this.feed = feed;
    this.repositories = repositories;
    this.unchanged = unchanged;
    this.job = job;
    this.crew = new Crew(executor, BACKLOG);
  }

  /** Fills the draft in, and gives what is left to read. */
  Found run(Draft top, Suspects suspects) {
    if (top.previous != null) {
      for (PathContent entry : new Capture(top.previous).leftOut().values()) {
        if (entry.kind() == PathContent.Kind.IGNORED || entry.kind() == PathContent.Kind.SECRET) {
          identities.add(Stamps.identity(entry));
        }
      }
      identities.remove(0L);
    }
    crew.add(
        () ->
            list(
                new Visit(top, root, "", suspects, suspects.deep, repositories.outer(), false, 0)));
    crew.finish();
    return new Found(unread, ignored);
  }

  private void list(Visit visit) {
    job.check();
    if (visit.depth() > Bounds.DEPTH) {
      throw tooMuch("folders nested more than " + Bounds.DEPTH + " deep");
    }
    Node previous = visit.draft().previous;
    boolean deep =
        visit.deep()
            || visit.suspects().changesRules()
            || previous == null
            || !previous.entry.isFolder();
    if (deep) {
      feed.cover(visit.path());
    }
    List<Draft> children = entries(visit);
    if (children == null) {
      return;
    }
    Ignores ignores = visit.ignores();
    if (has(children, ".git")) {
      if (!visit.path().isEmpty() && Repository.isLinkedWorktree(visit.folder())) {
        visit.draft().node = uncovered(visit.draft(), PathContent.Kind.CHECKOUT);
        return;
      }
      ignores = repositories.at(visit.folder()).map(Ignores::of).orElse(ignores);
    }
    if (has(children, Ignores.FILE)) {
      ignores = ignores.withFileIn(visit.folder());
    }
    Visit here =
        new Visit(
            visit.draft(),
            visit.folder(),
            visit.path(),
            visit.suspects(),
            deep,
            ignores,
            visit.isOutput() || isAllOutput(visit, ignores),
            visit.depth());

    List<Unread> files = new ArrayList<>();
    long counted = 0;
    long size = 0;
    for (Draft child : children) {
      if (deep || child.previous == null || here.suspects().children.containsKey(child.name)) {
        size += look(here, child, files);
        counted++;
      } else {
        child.node = child.previous;
        counted += child.node.entries;
        size += child.node.bytes;
      }
    }
    visit.draft().children = children;
    synchronized (unread) {
      unread.addAll(files);
    }
    if (entries.addAndGet(counted) > bounds.entries()) {
      throw tooMany();
    }
    if (bytes.addAndGet(size) > bounds.totalBytes()) {
      throw tooMuch(String.format(Locale.ROOT, "more than %,d bytes", bounds.totalBytes()));
    }
  }

  private static boolean has(List<Draft> entries, String name) {
    for (Draft entry : entries) {
      if (entry.name.equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** By name. Null if the folder is gone or cannot be read. */
  private @Nullable List<Draft> entries(Visit visit) {
    Node previous = visit.draft().previous;
    List<Draft> entries = new ArrayList<>();
    // A folder's stat changes with its names, so an unchanged one need not be read.
    if (previous != null
        && previous.proof != 0
        && previous.proof == visit.draft().proof
        && !visit.suspects().reread) {
      previous.children.forEach(child -> entries.add(new Draft(child.name, child)));
      return entries;
    }
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(visit.folder())) {
      for (Path entry : listing) {
        String name = FileNames.text(entry.getFileName());
        entries.add(new Draft(name, previous == null ? null : previous.child(name)));
        if (entries.size() > bounds.entries()) {
          throw tooMany();
        }
      }
      entries.sort(Comparator.comparing(entry -> entry.name));
      return entries;
    } catch (IOException e) {
      unlisted(visit, e);
    } catch (DirectoryIteratorException e) {
      unlisted(visit, requireNonNull(e.getCause()));
    }
    return null;
  }

  private void unlisted(Visit visit, IOException why) {
    if (visit.path().isEmpty()) {
      throw new MusterException("the workspace cannot be read: " + Disks.why(why), why);
    }
    if (!(why instanceof NoSuchFileException)) {
      visit.draft().node = Node.uncovered(visit.draft().name, PathContent.Kind.UNREADABLE);
    }
  }

  /** Gives the bytes that the entry adds to the snapshot. */
  private long look(Visit in, Draft draft, List<Unread> files) {
    job.progress(
        root, CheckpointEvent.Stage.LISTING, looked.incrementAndGet(), OptionalLong.empty());
    if (RelativePaths.isVersionControl(draft.name)) {
      draft.node = uncovered(draft, PathContent.Kind.GIT);
      return 0;
    }
    Path file = FileNames.resolve(in.folder(), draft.name);
    Stat stat;
    try {
      stat = Stat.of(file);
    } catch (NoSuchFileException gone) {
      return 0;
    } catch (IOException e) {
      draft.node = uncovered(draft, PathContent.Kind.UNREADABLE);
      return 0;
    }
    Suspects suspects = in.suspects().children.get(draft.name);
    boolean isFolder = stat.kind() == PathContent.Kind.FOLDER;
    boolean kept =
        (draft.previous != null && draft.previous.isFollowed)
            || (suspects != null && suspects.forced);
    String path = FileNames.child(in.path(), draft.name);
    PathContent.Kind was =
        draft.previous == null ? PathContent.Kind.ABSENT : draft.previous.entry.kind();
    if (isFolder && bounds.leftOut().contains(file)) {
      draft.node = uncovered(draft, PathContent.Kind.IGNORED);
    } else if ((!kept && isIgnored(in, draft.name, isFolder ? path + "/" : path))
        // Where the store has no rule, its last snapshot says what was ignored.
        || (!secrets.hasBegun() && was == PathContent.Kind.IGNORED)) {
      draft.node =
          uncovered(
              draft,
              in.isOutput()
                  ? Stamps.ofOutput(stat)
                  : Stamps.of(PathContent.Kind.IGNORED, file, path, stat, bounds.leftOut()));
      if (!secrets.hasBegun() || was != PathContent.Kind.IGNORED || draft.node != draft.previous) {
        ignored.add(isFolder ? path + "/" : path);
      }
    } else if (!kept
        && was != PathContent.Kind.IGNORED
        && (identities.contains(stat.identity()) || (isFolder && was == PathContent.Kind.SECRET))) {
      draft.node =
          uncovered(draft, Stamps.of(PathContent.Kind.SECRET, file, path, stat, bounds.leftOut()));
    } else if (isFolder) {
      draft.mode = stat.mode();
      draft.proof = stat.changedAt() < settled ? Node.proof(stat, ObjectId.NONE) : 0;
      Suspects inner = suspects == null ? new Suspects() : suspects;
      Visit next =
          new Visit(
              draft,
              file,
              path,
              inner,
              in.deep() || inner.deep,
              in.ignores().inside(draft.name),
              in.isOutput(),
              in.depth() + 1);
      crew.add(() -> list(next));
    } else if (stat.kind() == PathContent.Kind.SPECIAL) {
      draft.node = uncovered(draft, PathContent.Kind.SPECIAL);
    } else if (stat.size() > bounds.fileBytes()) {
      draft.node =
          uncovered(
              draft, Stamps.of(PathContent.Kind.TOO_LARGE, file, path, stat, bounds.leftOut()));
    } else {
      Node known = draft.previous;
      if (known == null
          || !known.entry.isCovered()
          || (suspects != null && suspects.reread)
          || !unchanged.test(known, stat)) {
        files.add(new Unread(draft, file, path, stat, stat.changedAt() < settled, in.ignores()));
      } else {
        draft.node =
            known.proof != 0 || stat.changedAt() >= settled
                ? known
                : new Node(known.name, known.entry, Node.proof(stat, known.entry.id()), stat);
      }
      return stat.size();
    }
    return 0;
  }

  /**
   * What a tool can make again is no secret once git tracks it. A folder's path ends in a slash.
   */
  private boolean isIgnored(Visit in, String name, String path) {
    return in.ignores().leavesOut(name, path.endsWith("/"))
        || (secrets.rule().hasName(path) && !(in.ignores().tracks(name) && isGenerated(path)));
  }

  /** Judged from the entry that the rule for secrets names, downwards. */
  private boolean isGenerated(String path) {
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      String folder = path.substring(0, slash + 1);
      if (GeneratedFiles.includes(folder) && secrets.rule().hasName(folder)) {
        return true;
      }
    }
    return GeneratedFiles.includes(path);
  }

  /** Whether this is a folder of build output that a rule such as {@code build/*} ignores. */
  private static boolean isAllOutput(Visit in, Ignores ignores) {
    return !in.path().isEmpty()
        && ignores.matches(ANY_NAME, false)
        && Stamps.isOutputFolder(in.folder(), in.path());
  }

  private static Node uncovered(Draft draft, PathContent.Kind why) {
    return uncovered(draft, PathContent.of(why));
  }

  private static Node uncovered(Draft draft, PathContent entry) {
    return draft.previous != null && draft.previous.entry.equals(entry)
        ? draft.previous
        : new Node(draft.name, entry);
  }

  private MusterException tooMany() {
    return tooMuch(String.format(Locale.ROOT, "more than %,d files and folders", bounds.entries()));
  }

  private MusterException tooMuch(String what) {
    return new MusterException(
        "the workspace "
            + root
            + " has "
            + what
            + ", which is past the limit for a checkpoint; list what is generated in a .gitignore,"
            + " or choose a smaller folder");
  }
}
