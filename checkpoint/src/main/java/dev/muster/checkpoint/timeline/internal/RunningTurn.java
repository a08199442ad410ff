package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.capture.internal.Capture;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A turn that is running in this instance. It holds one of its folder's numbered locks, so that
 * other processes know of it, and so that it stops counting when its host dies. Its methods block.
 */
final class RunningTurn {
  private static final int MOST_LOCKS = 1000;

  final String session;
  final String folder;

  final CompletableFuture<TurnHook.Context> agentStopped;

  /** Completes when it no longer counts as running, which may be before its last hooks have run. */
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Completes when our hook is done with it. */
  final CompletableFuture<Void> over = new CompletableFuture<>();

  /** Its checkpoint, if the turn began without waiting for that. */
  volatile CompletableFuture<?> lateCheckpoint = CompletableFuture.allOf();

  private final SnapshotStore store;
  private final TurnAnnouncements announcements;

  /** Whether an earlier host began it, so that only some of its tool calls are known. */
  private final boolean reattached;

  /** The stamp that each path had when the editor reported a save. */
  private final Map<String, Long> saves = new ConcurrentHashMap<>();

  private volatile Optional<SnapshotStore.Lock> lock = Optional.empty();
  private volatile Optional<Path> announcement = Optional.empty();
  private volatile Map<String, String> beside = Map.of();

  RunningTurn(
      TurnHook.Context context,
      boolean reattached,
      SnapshotStore store,
      TurnAnnouncements announcements) {
    this.session = context.session();
    this.folder = FolderNames.of(context.folder());
    this.agentStopped = context.agentStopped().toCompletableFuture();
    this.reattached = reattached;
    this.store = store;
    this.announcements = announcements;
  }

  static String lockName(String folder, int number) {
    return "turn " + number + " " + folder;
  }

  /** Announces the turn, and takes the first free lock. Gives that lock's number. */
  int acquireLock(String turn) {
    release();
    announcement = announcements.announce(turn, folder);
    for (int number = 0; number < MOST_LOCKS; number++) {
      lock = store.tryLock(lockName(folder, number));
      if (lock.isPresent()) {
        return number;
      }
    }
    throw new MusterException("more than " + MOST_LOCKS + " turns are running in " + folder);
  }

  /** Safe to repeat. */
  void end() {
    release();
    ended.complete(null);
  }

  synchronized void release() {
    announcement.ifPresent(announcements::withdraw);
    lock.ifPresent(SnapshotStore.Lock::close);
    announcement = Optional.empty();
    lock = Optional.empty();
  }

  void userSaved(Path realFile) {
    FolderNames.relative(FolderNames.toPath(folder), realFile)
        .ifPresent(path -> saves.put(path, FileStat.stampOf(realFile)));
  }

  /** Who changed what, by the agent's tool calls and the user's saves. */
  TurnReport report(Capture end, List<ToolCall> calls) {
    Path root = FolderNames.toPath(folder);
    Map<String, Long> reported = new TreeMap<>(saves);
    announcement.ifPresent(file -> beside = announcements.beside(file));
    Set<String> named = new TreeSet<>();
    boolean commands = reattached;
    for (ToolCall call : calls) {
      if (call.kind() == ToolKind.EDIT && !call.paths().isEmpty()) {
        call.paths().forEach(path -> named.addAll(names(root, path)));
      } else {
        commands |= !Set.of(ToolKind.READ, ToolKind.FETCH, ToolKind.THINK).contains(call.kind());
      }
    }
    // The folder itself names nothing in particular.
    commands |= named.remove("");
    addOtherNames(root, end.hardLinks(), named);
    List<String> saved = new ArrayList<>();
    List<String> savedThenChanged = new ArrayList<>();
    reported.forEach(
        (path, stamp) ->
            (FileStat.stampOf(FileNames.resolve(root, path)) == stamp ? saved : savedThenChanged)
                .add(path));
    return new TurnReport(
        commands
            ? TurnReport.Tools.COMMANDS
            : calls.isEmpty() ? TurnReport.Tools.NONE_REPORTED : TurnReport.Tools.EDITS_ONLY,
        List.copyOf(named),
        saved,
        savedThenChanged,
        beside);
  }

  /** The path itself, and where it leads if it is a link. The folder, if it is no path at all. */
  private static List<String> names(Path root, String given) {
    Path path = FolderNames.named(root, given).orElse(root);
    Path parent = path.getParent();
    Path itself =
        parent == null ? path : PortableFiles.real(parent).resolve(path.getFileName()).normalize();
    return Stream.of(itself, PortableFiles.real(path))
        .flatMap(one -> FolderNames.relative(root, one).stream())
        .toList();
  }

  /** A write to a file changes it under each of its hard links. */
  private static void addOtherNames(Path root, Set<String> linked, Set<String> named) {
    Function<String, Long> stamp = path -> FileStat.stampOf(FileNames.resolve(root, path));
    Set<Long> written =
        named.stream().filter(linked::contains).map(stamp).collect(Collectors.toSet());
    if (!written.isEmpty()) {
      linked.stream().filter(path -> written.contains(stamp.apply(path))).forEach(named::add);
    }
  }
}
