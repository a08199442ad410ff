package dev.muster.checkpoint.capture.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.git.internal.FolderIgnoreRules;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.GeneratedFiles;
import dev.muster.core.internal.Failures;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The first half of a capture: lists and stats what may have changed, and finds the files to read.
 * It reads none of them, so that a folder past a limit is refused quickly.
 *
 * <p>As with git, what has been captured stays captured when a new rule ignores it. Otherwise an
 * agent could hide its edits from a rewind with one line in a {@code .gitignore}.
 */
final class FolderScanner {
  private static final int BACKLOG = 8;

  /** Only a rule that ignores all in a folder matches this name. */
  private static final String ANY_NAME = "\u0001";

  /**
   * What changed this lately may change again with the same stat, since file systems' clocks tick
   * as seldom as every two seconds. So it is read again at the next scan.
   */
  private static final long RECENT_MILLIS = 3000;

  private final long recentSince;
  private final Path root;
  private final CaptureSettings settings;
  private final Consumer<String> cover;
  private final FolderRepositories repositories;
  private final Trust trust;
  private final ProgressMonitor monitor;
  private final ParallelTasks tasks;
  private final AtomicLong entries = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong examined = new AtomicLong();
  private final FolderSecrets secrets;
  private final List<UnreadFile> unread = Collections.synchronizedList(new ArrayList<>());

  /** The ignored paths that the rule for secrets may not know yet. A folder's ends in a slash. */
  private final List<String> ignored = Collections.synchronizedList(new ArrayList<>());

  /** The identities of what the last capture kept out, by which it is known under a new name. */
  private final Set<Long> identities = new HashSet<>();

  /**
   * A file or link whose content is wanted.
   *
   * @param asCheckedOut whether nobody had written it since its folder was checked out
   */
  record UnreadFile(
      PendingNode pending,
      Path file,
      String path,
      FileStat stat,
      boolean statIsReliable,
      boolean asCheckedOut,
      FolderIgnoreRules ignores) {
    /** Whether it was captured before, or git tracks it. */
    boolean isKnown() {
      return pending.wasIncluded() || ignores.tracks(pending.name);
    }

    CapturedNode uncovered(Kind why) {
      return new CapturedNode(pending.name, UncoveredStamps.of(why, file, path, stat, Set.of()));
    }
  }

  /**
   * A folder that is to be listed.
   *
   * @param isOutput whether it is, or lies in, a folder of build output that is ignored throughout
   */
  private record Visit(
      PendingNode pending,
      Path folder,
      String path,
      DirtyPaths dirty,
      boolean deep,
      FolderIgnoreRules ignores,
      boolean isOutput,
      int depth) {}

  /**
   * How far the previous capture can be relied on.
   *
   * @param unchanged says whether a file's stat shows it to be as it was captured
   * @param stampsSuffice whether that is so of every file that has kept its stamp
   * @param watches whether the folders that have been covered still are
   * @param checkedOutAt as in {@link FolderCapturer#checkedOutAt}
   * @param whole if not, files that have changed since then are passed over, and so no folder's
   *     stat stands for its names
   */
  record Trust(
      BiPredicate<CapturedNode, FileStat> unchanged,
      boolean stampsSuffice,
      boolean watches,
      long checkedOutAt,
      boolean whole) {}

  FolderScanner(
      Path root,
      CaptureSettings settings,
      Consumer<String> cover,
      FolderRepositories repositories,
      FolderSecrets secrets,
      Trust trust,
      ProgressMonitor monitor,
      Executor executor) {
    this.secrets = secrets;
    this.root = root;
    this.settings = settings;
    // The file system's clock was read at the checkout's end, so a later write has a later time.
    this.recentSince =
        Math.max(settings.fileTime().getAsLong() - RECENT_MILLIS, trust.checkedOutAt());
    this.cover = cover;
    this.repositories = repositories;
    this.trust = trust;
    this.monitor = monitor;
    this.tasks = new ParallelTasks(executor, BACKLOG);
  }

  /**
   * Fills the pending nodes in, and adds what is newly ignored to the rule for secrets. Gives what
   * is left to read, a folder's files together.
   */
  List<UnreadFile> scan(PendingNode top, DirtyPaths dirty, boolean afterTurn) {
    if (top.previous != null) {
      for (PathContent entry : new Capture(top.previous).uncoveredContents().values()) {
        if (entry.kind() == Kind.IGNORED || entry.kind() == Kind.SECRET) {
          identities.add(UncoveredStamps.identity(entry));
        }
      }
      identities.remove(0L);
    }
    tasks.add(
        () ->
            list(
                new Visit(
                    top, root, "", dirty, dirty.deep, repositories.inheritedRules(), false, 0)));
    tasks.awaitAll();
    secrets.addIgnored(ignored, unread, afterTurn);
    return List.copyOf(unread);
  }

  private void list(Visit visit) {
    monitor.checkCancelled();
    if (visit.depth() > CaptureSettings.MAX_DEPTH) {
      throw pastLimit("folders nested more than " + CaptureSettings.MAX_DEPTH + " deep");
    }
    CapturedNode previous = visit.pending().previous;
    boolean deep =
        visit.deep()
            || visit.dirty().changesRules()
            || previous == null
            || !previous.entry.isFolder();
    // A folder's stat changes with its names, so an unchanged one need not be listed or covered.
    boolean sameNames =
        previous != null
            && previous.statHash != 0
            && previous.statHash == visit.pending().statHash
            && !visit.dirty().reread;
    if (!trust.watches() || (!sameNames && (deep || visit.depth() > 0))) {
      cover.accept(visit.path());
    }
    List<PendingNode> children = sameNames ? visit.pending().previousEntries() : entries(visit);
    if (children == null) {
      return;
    }
    FolderIgnoreRules ignores = visit.ignores();
    if (has(children, ".git")) {
      if (!visit.path().isEmpty() && CheckoutRepository.isLinkedWorktree(visit.folder())) {
        visit.pending().leaveUncovered(PathContent.of(Kind.CHECKOUT));
        return;
      }
      ignores = repositories.at(visit.folder()).map(FolderIgnoreRules::of).orElse(ignores);
    }
    if (has(children, FolderIgnoreRules.FILE)) {
      ignores = ignores.withFileIn(visit.folder());
    }
    Visit here =
        new Visit(
            visit.pending(),
            visit.folder(),
            visit.path(),
            visit.dirty(),
            deep,
            ignores,
            visit.isOutput() || isAllOutput(visit, ignores),
            visit.depth());

    List<UnreadFile> files = new ArrayList<>();
    long counted = 0;
    long size = 0;
    int looked = 0;
    boolean same = sameNames && trust.stampsSuffice();
    for (PendingNode child : children) {
      CapturedNode known = child.previous;
      boolean isDirty = here.dirty().children.containsKey(child.name);
      looked += deep || isDirty || known == null ? 1 : 0;
      if (known == null || isDirty || (deep && !(sameNames && hasSameShortStamp(visit, known)))) {
        size += examine(here, child, files);
        counted++;
        same = false;
      } else {
        child.node = known;
        counted += known.entries;
        size += known.bytes;
      }
    }
    monitor.progress(
        root,
        CheckpointEvent.Stage.LISTING,
        examined.getAndAdd(looked),
        looked,
        OptionalLong.empty());
    if (same) {
      visit.pending().node = previous;
    } else {
      visit.pending().children = children;
    }
    if (!files.isEmpty()) {
      unread.addAll(files);
    }
    if (entries.addAndGet(counted) > settings.entries()) {
      throw tooManyEntries();
    }
    if (bytes.addAndGet(size) > settings.totalBytes()) {
      throw pastLimit(String.format(Locale.ROOT, "more than %,d bytes", settings.totalBytes()));
    }
  }

  private boolean hasSameShortStamp(Visit in, CapturedNode file) {
    return trust.stampsSuffice()
        && file.shortStamp != 0
        && file.shortStamp == FileStat.shortStampOf(FileNames.resolve(in.folder(), file.name));
  }

  private static boolean has(List<PendingNode> entries, String name) {
    for (PendingNode entry : entries) {
      if (entry.name.equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** By name. Null if the folder is gone or cannot be read. */
  private @Nullable List<PendingNode> entries(Visit visit) {
    CapturedNode previous = visit.pending().previous;
    List<PendingNode> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(visit.folder())) {
      for (Path entry : listing) {
        String name = FileNames.text(entry.getFileName());
        entries.add(new PendingNode(name, previous == null ? null : previous.child(name)));
        if (entries.size() > settings.entries()) {
          throw tooManyEntries();
        }
      }
      entries.sort(Comparator.comparing(entry -> entry.name));
      return entries;
    } catch (IOException e) {
      cannotList(visit, e);
    } catch (DirectoryIteratorException e) {
      cannotList(visit, requireNonNull(e.getCause()));
    }
    return null;
  }

  private void cannotList(Visit visit, IOException why) {
    if (visit.path().isEmpty()) {
      throw new MusterException("the workspace cannot be read: " + Failures.describe(why), why);
    }
    if (!(why instanceof NoSuchFileException)) {
      visit.pending().leaveUncovered(PathContent.of(Kind.UNREADABLE));
    }
  }

  /** Gives the bytes that the entry adds to the snapshot. */
  private long examine(Visit in, PendingNode pending, List<UnreadFile> files) {
    if (RelativePaths.isVersionControl(pending.name)) {
      pending.leaveUncovered(PathContent.of(Kind.GIT));
      return 0;
    }
    Path file = FileNames.resolve(in.folder(), pending.name);
    FileStat stat;
    try {
      stat = FileStat.of(file);
    } catch (NoSuchFileException gone) {
      return 0;
    } catch (IOException e) {
      pending.leaveUncovered(PathContent.of(Kind.UNREADABLE));
      return 0;
    }
    DirtyPaths dirty = in.dirty().children.get(pending.name);
    boolean isFolder = stat.kind() == Kind.FOLDER;
    boolean kept = pending.wasIncluded() || (dirty != null && dirty.forced);
    String path = FileNames.child(in.path(), pending.name);
    Kind was = pending.previous == null ? Kind.ABSENT : pending.previous.entry.kind();
    if (isFolder && settings.leftOut().contains(file)) {
      pending.leaveUncovered(PathContent.of(Kind.IGNORED));
    } else if ((!kept && isIgnored(in, pending.name, isFolder ? path + "/" : path))
        // Where the store has no rule, its last snapshot says what was ignored.
        || (!secrets.hasBegun() && was == Kind.IGNORED)) {
      pending.leaveUncovered(
          in.isOutput()
              ? UncoveredStamps.ofOutput(stat)
              : UncoveredStamps.of(Kind.IGNORED, file, path, stat, settings.leftOut()));
      if (!secrets.hasBegun() || was != Kind.IGNORED || pending.node != pending.previous) {
        ignored.add(isFolder ? path + "/" : path);
      }
    } else if (!kept
        && was != Kind.IGNORED
        && (identities.contains(stat.identity()) || (isFolder && was == Kind.SECRET))) {
      pending.leaveUncovered(UncoveredStamps.of(Kind.SECRET, file, path, stat, settings.leftOut()));
    } else if (isFolder) {
      pending.mode = stat.mode();
      pending.statHash =
          trust.whole() && stat.changedAt() < recentSince
              ? CapturedNode.statHash(stat, ObjectId.NONE)
              : 0;
      DirtyPaths inner = dirty == null ? new DirtyPaths() : dirty;
      Visit next =
          new Visit(
              pending,
              file,
              path,
              inner,
              in.deep() || inner.deep,
              in.ignores().inside(pending.name),
              in.isOutput(),
              in.depth() + 1);
      tasks.add(() -> list(next));
    } else if (!trust.whole() && stat.changedAt() >= trust.checkedOutAt()) {
      return 0;
    } else if (stat.kind() == Kind.SPECIAL) {
      pending.leaveUncovered(PathContent.of(Kind.SPECIAL));
    } else if (stat.size() > settings.fileBytes()) {
      pending.leaveUncovered(
          UncoveredStamps.of(Kind.TOO_LARGE, file, path, stat, settings.leftOut()));
    } else {
      CapturedNode known = pending.previous;
      if (known == null
          || !known.entry.isCovered()
          || (dirty != null && dirty.reread)
          || !trust.unchanged().test(known, stat)) {
        files.add(
            new UnreadFile(
                pending,
                file,
                path,
                stat,
                stat.changedAt() < recentSince,
                stat.changedAt() < trust.checkedOutAt(),
                in.ignores()));
      } else {
        long statHash =
            stat.changedAt() < recentSince ? CapturedNode.statHash(stat, known.entry.id()) : 0;
        pending.node =
            statHash == known.statHash
                ? known
                : new CapturedNode(known.name, known.entry, statHash, stat, false);
      }
      return stat.size();
    }
    return 0;
  }

  /**
   * What a tool can make again is no secret once git tracks it. A folder's path ends in a slash.
   */
  private boolean isIgnored(Visit in, String name, String path) {
    return in.ignores().ignoresUntracked(name, path.endsWith("/"))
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
  private static boolean isAllOutput(Visit in, FolderIgnoreRules ignores) {
    return !in.path().isEmpty()
        && ignores.matches(ANY_NAME, false)
        && UncoveredStamps.isOutputFolder(in.folder(), in.path());
  }

  private MusterException tooManyEntries() {
    return pastLimit(
        String.format(Locale.ROOT, "more than %,d files and folders", settings.entries()));
  }

  private MusterException pastLimit(String what) {
    return new MusterException(
        "the workspace "
            + root
            + " has "
            + what
            + ", which is past the limit for a checkpoint; list what is generated in a .gitignore,"
            + " or choose a smaller folder");
  }
}
