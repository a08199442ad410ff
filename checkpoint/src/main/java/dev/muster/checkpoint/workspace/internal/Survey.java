package dev.muster.checkpoint.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.git.internal.Ignores;
import dev.muster.checkpoint.snapshot.domain.Entry;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.checkpoint.text.internal.Paths;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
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
  record Unread(Draft draft, Path file, Stat stat) {}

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
    SortedMap<String, Path> names = names(visit);
    if (names == null) {
      return;
    }
    Ignores ignores = visit.ignores();
    if (names.containsKey(".git")) {
      ignores = repositories.at(visit.folder()).map(Ignores::of).orElse(ignores);
    }
    if (names.containsKey(Ignores.FILE)) {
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
    List<Draft> children = new ArrayList<>(names.size());
    List<Unread> files = new ArrayList<>();
    long counted = 0;
    long size = 0;
    for (Map.Entry<String, Path> name : names.entrySet()) {
      Draft child =
          new Draft(name.getKey(), previous == null ? null : previous.child(name.getKey()));
      children.add(child);
      if (deep || child.previous == null || here.suspects().children.containsKey(child.name)) {
        size += look(here, child, name.getValue(), files);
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

  /** Null if the folder is gone or cannot be read. */
  private @Nullable SortedMap<String, Path> names(Visit visit) {
    SortedMap<String, Path> names = new TreeMap<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(visit.folder())) {
      for (Path entry : listing) {
        names.put(FileNames.text(entry.getFileName()), entry);
        if (names.size() > bounds.entries()) {
          throw tooMany();
        }
      }
      return names;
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
      visit.draft().node = Node.uncovered(visit.draft().name, Entry.Kind.UNREADABLE);
    }
  }

  /** Gives the bytes that the entry adds to the snapshot. */
  private long look(Visit in, Draft draft, Path file, List<Unread> files) {
    job.progress(
        root, CheckpointEvent.Stage.LISTING, looked.incrementAndGet(), OptionalLong.empty());
    if (Paths.isGit(draft.name)) {
      draft.node = uncovered(draft, Entry.Kind.GIT);
      return 0;
    }
    Stat stat;
    try {
      stat = Stat.of(file);
    } catch (NoSuchFileException gone) {
      return 0;
    } catch (IOException e) {
      draft.node = uncovered(draft, Entry.Kind.UNREADABLE);
      return 0;
    }
    Suspects suspects = in.suspects().children.get(draft.name);
    boolean isFolder = stat.kind() == Entry.Kind.FOLDER;
    boolean kept =
        (draft.previous != null && draft.previous.isFollowed)
            || (suspects != null && suspects.forced);
    if ((isFolder && bounds.leftOut().contains(file))
        || (!kept && in.ignores().leavesOut(draft.name, isFolder))) {
      draft.node = uncovered(draft, Entry.Kind.IGNORED);
    } else if (isFolder) {
      draft.mode = stat.mode();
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
    } else if (stat.kind() == Entry.Kind.SPECIAL) {
      draft.node = uncovered(draft, Entry.Kind.SPECIAL);
    } else if (stat.size() > bounds.fileBytes()) {
      draft.node = uncovered(draft, Entry.Kind.TOO_LARGE);
    } else {
      Node known = draft.previous;
      if (known == null || (suspects != null && suspects.reread) || !unchanged.test(known, stat)) {
        files.add(new Unread(draft, file, stat));
      } else {
        draft.node =
            known.proof != 0
                ? known
                : new Node(
                    known.name, known.entry, Node.proof(stat, known.entry.id()), stat.size());
      }
      return stat.size();
    }
    return 0;
  }

  private static Node uncovered(Draft draft, Entry.Kind why) {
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
