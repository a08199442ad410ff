package dev.muster.checkpoint.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.git.internal.Ignores;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.text.internal.Paths;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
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

  /** A file or link whose content is wanted. */
  record Unread(Draft draft, Path file, Stat stat, boolean settled) {}

  /** A folder that is to be listed. */
  private record Visit(
      Draft draft,
      Path folder,
      String path,
      Suspects suspects,
      boolean deep,
      Ignores ignores,
      int depth) {}

  /** The test says whether a file's stat proves it to be as it was captured. */
  Survey(
      Path root,
      Bounds bounds,
      ChangeFeed feed,
      Repositories repositories,
      BiPredicate<Node, Stat> unchanged,
      Job job,
      Executor executor) {
    this.root = root;
    this.bounds = bounds;
    this.settled = bounds.fileTime().getAsLong() - UNSETTLED_MILLIS;
    this.feed = feed;
    this.repositories = repositories;
    this.unchanged = unchanged;
    this.job = job;
    this.crew = new Crew(executor, BACKLOG);
  }

  /** Fills the draft in, and gives what is left to read, a folder's files together. */
  List<Unread> run(Draft top, Suspects suspects) {
    crew.add(
        () -> list(new Visit(top, root, "", suspects, suspects.deep, repositories.outer(), 0)));
    crew.finish();
    return unread;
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
    if (Paths.isGit(draft.name)) {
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
    if ((isFolder && bounds.leftOut().contains(file))
        || (!kept && in.ignores().leavesOut(draft.name, isFolder))) {
      draft.node = uncovered(draft, PathContent.Kind.IGNORED);
    } else if (isFolder) {
      draft.mode = stat.mode();
      draft.proof = stat.changedAt() < settled ? Node.proof(stat, ObjectId.NONE) : 0;
      Suspects inner = suspects == null ? new Suspects() : suspects;
      Visit next =
          new Visit(
              draft,
              file,
              FileNames.child(in.path(), draft.name),
              inner,
              in.deep() || inner.deep,
              in.ignores().inside(draft.name),
              in.depth() + 1);
      crew.add(() -> list(next));
    } else if (stat.kind() == PathContent.Kind.SPECIAL) {
      draft.node = uncovered(draft, PathContent.Kind.SPECIAL);
    } else if (stat.size() > bounds.fileBytes()) {
      draft.node = uncovered(draft, PathContent.Kind.TOO_LARGE);
    } else {
      Node known = draft.previous;
      if (known == null || (suspects != null && suspects.reread) || !unchanged.test(known, stat)) {
        files.add(new Unread(draft, file, stat, stat.changedAt() < settled));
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

  private static Node uncovered(Draft draft, PathContent.Kind why) {
    return draft.previous != null && draft.previous.entry.kind() == why
        ? draft.previous
        : Node.uncovered(draft.name, why);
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
