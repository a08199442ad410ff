package dev.muster.checkpoint.timeline.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.rewind.spi.EditorBuffers;
import dev.muster.checkpoint.snapshot.internal.Disks;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.internal.Stat;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.internal.Failures;
import dev.muster.core.session.Conversations;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** What one {@code Checkpoints} runs on. */
public final class Parts {
  private static final Duration EDITOR_LIMIT = Duration.ofSeconds(30);

  public final Engine engine;
  public final SnapshotStore store;
  public final Snapshots snapshots;
  public final Catalog catalog;
  public final Optional<Conversations> conversations;

  /** Whether a capture has failed part-way since the store was last cleaned. */
  final AtomicBoolean leftovers = new AtomicBoolean();

  /** The rules for secrets that runs gave, by folder, until a checkpoint has stored them. */
  public final Map<String, Secrets> handedSecrets = new ConcurrentHashMap<>();

  private final Optional<EditorBuffers> editor;

  public Parts(
      Engine engine,
      SnapshotStore store,
      Optional<Conversations> conversations,
      Optional<EditorBuffers> editor) {
    this.engine = engine;
    this.store = store;
    this.snapshots = new Snapshots(store);
    this.catalog = new Catalog(store);
    this.conversations = conversations;
    this.editor = editor;
  }

  public <T> CompletableFuture<T> blocking(Callable<T> work) {
    return engine.blocking(work);
  }

  public CompletableFuture<Void> callEditor(
      String what, Function<EditorBuffers, CompletionStage<Void>> call) {
    if (editor.isEmpty()) {
      return CompletableFuture.allOf();
    }
    return engine
        .within(
            EDITOR_LIMIT,
            "it",
            () -> blocking(() -> call.apply(editor.get())).thenCompose(Function.identity()))
        .exceptionallyCompose(
            failure ->
                failedFuture(
                    new MusterException(
                        "the editor could not " + what + ": " + Failures.describe(failure),
                        failure)));
  }

  /** Empty if there is no session, or no way to read one. */
  public CompletableFuture<Optional<Conversations.Outline>> outline(Optional<String> session) {
    return session.isEmpty() || conversations.isEmpty()
        ? completedFuture(Optional.empty())
        : conversations.get().outline(session.get()).thenApply(Optional::of);
  }

  /** A folder as the notes spell it: the same for every path to it. Blocks. */
  public static String folder(Path given) {
    try {
      Path real = given.toRealPath();
      if (!Files.isDirectory(real)) {
        throw new MusterException("the workspace " + given + " is not a folder");
      }
      return FileNames.text(real);
    } catch (IOException e) {
      throw new MusterException("the workspace cannot be read: " + Disks.why(e), e);
    }
  }

  /** As {@link #folder}, for one that may be gone. */
  public static String formerFolder(Path given) {
    return Files.isDirectory(given)
        ? folder(given)
        : FileNames.text(given.toAbsolutePath().normalize());
  }

  /** Empty if the folder is gone, or the platform has none. Blocks. */
  static Optional<Long> inode(Path folder) {
    try {
      return Optional.of(Stat.of(folder).inode()).filter(inode -> inode != 0);
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /** Whether two folders are the same, or one holds the other. */
  static boolean meet(String one, String other) {
    return path(one).startsWith(path(other)) || path(other).startsWith(path(one));
  }

  /** A path as a snapshot of the folder has it; empty if it is outside. */
  public static Optional<String> relative(Path folder, Path path) {
    if (!path.startsWith(folder)) {
      return Optional.empty();
    }
    StringJoiner names = new StringJoiner("/");
    folder.relativize(path).forEach(name -> names.add(FileNames.text(name)));
    return Optional.of(names.toString());
  }

  public static Path path(String folder) {
    return FileNames.path(FileSystems.getDefault(), folder);
  }
}
