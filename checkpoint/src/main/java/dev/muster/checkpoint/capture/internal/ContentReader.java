package dev.muster.checkpoint.capture.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.checkpoint.CheckpointEvent;
import dev.muster.checkpoint.capture.internal.FolderScanner.UnreadFile;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Hashes;
import dev.muster.checkpoint.snapshot.internal.ObjectBatch;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.machine.internal.Immutable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The second half of a capture: reads, hashes and stores the files that the scan found. */
public record ContentReader(
    Path root, int fileLimit, SnapshotStore store, FolderSecrets secrets, ProgressMonitor monitor) {
  private static final int TASK_BYTES = 512 * 1024;
  private static final int TASK_FILES = 256;

  /** Less than this is read too quickly to be worth going on without. */
  private static final int LEAST_READ_LATE = 4 * 1024 * 1024;

  /**
   * @param mayGoOn if present, it is run once the files that are left are all as they were checked
   *     out, provided that there are many. One that then changes before it is read is uncovered.
   */
  void readAll(
      List<UnreadFile> files, ObjectBatch batch, Executor executor, Optional<Runnable> mayGoOn) {
    Count count = new Count(new AtomicLong(), files.size());
    List<UnreadFile> late =
        mayGoOn.isEmpty() ? List.of() : files.stream().filter(UnreadFile::asCheckedOut).toList();
    if (late.stream().mapToLong(file -> file.stat().size()).sum() < LEAST_READ_LATE) {
      readAll(files, batch, executor, count, false);
      return;
    }
    readAll(Immutable.without(files, UnreadFile::asCheckedOut), batch, executor, count, false);
    mayGoOn.orElseThrow().run();
    readAll(late, batch, executor, count, true);
  }

  private record Count(AtomicLong done, long total) {}

  /** A few files go to the caller's batch; more are shared out. */
  private void readAll(
      List<UnreadFile> files,
      ObjectBatch callersBatch,
      Executor executor,
      Count count,
      boolean late) {
    ParallelTasks tasks = new ParallelTasks(executor, 1);
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < files.size(); i++) {
      bytes += files.get(i).stat().size();
      if (bytes >= TASK_BYTES || i - from >= TASK_FILES) {
        List<UnreadFile> part = files.subList(from, i + 1);
        tasks.add(
            () -> {
              ObjectBatch batch = new ObjectBatch(store::put);
              read(part, batch, count, late);
              batch.flush();
            });
        from = i + 1;
        bytes = 0;
      }
    }
    tasks.awaitAll();
    read(files.subList(from, files.size()), callersBatch, count, late);
  }

  private void read(List<UnreadFile> files, ObjectBatch batch, Count count, boolean late) {
    for (UnreadFile file : files) {
      monitor.checkCancelled();
      file.pending().node = read(file, batch, late);
      monitor.progress(
          root,
          CheckpointEvent.Stage.READING,
          count.done().incrementAndGet(),
          OptionalLong.of(count.total()));
    }
  }

  private @Nullable CapturedNode read(UnreadFile file, ObjectBatch batch, boolean late) {
    String name = file.pending().name;
    FileStat stat = file.stat();
    byte[] content;
    boolean asCheckedOut;
    try {
      content = content(file.file(), stat, fileLimit);
      asCheckedOut = file.asCheckedOut() && FileStat.of(file.file()).equals(stat);
    } catch (NoSuchFileException gone) {
      return late ? file.uncovered(Kind.UNREADABLE) : null;
    } catch (IOException e) {
      monitor.checkCancelled();
      return file.uncovered(Kind.UNREADABLE);
    }
    if (late && !asCheckedOut) {
      return file.uncovered(Kind.UNREADABLE);
    }
    if (content.length > fileLimit) {
      return file.uncovered(Kind.TOO_LARGE);
    }
    ObjectId id = Hashes.of(content);
    if (!store.has(id)) {
      if (stat.kind() == Kind.FILE && isSecret(file, content)) {
        return file.uncovered(Kind.SECRET);
      }
      batch.add(id, content);
    }
    long statHash = file.statIsReliable() ? CapturedNode.statHash(stat, id) : 0;
    return new CapturedNode(
        name, new PathContent(stat.kind(), stat.mode(), id), statHash, stat, asCheckedOut);
  }

  /** A copy that was edited is still one while it has a secret line. */
  private boolean isSecret(UnreadFile file, byte[] content) {
    if (secrets.rule().isCopy(content)) {
      return true;
    }
    CapturedNode previous = file.pending().previous;
    if (previous == null || previous.entry.kind() != Kind.SECRET) {
      return false;
    }
    String start = new String(content, 0, Math.min(content.length, TASK_BYTES), UTF_8);
    return !secrets.rule().mask(start).equals(start);
  }

  /** A link's target or a file's bytes; of a file that has grown past the limit, one byte more. */
  public static byte[] content(Path file, FileStat stat, int limit) throws IOException {
    if (stat.kind() == Kind.LINK) {
      // Java cannot make a link with a doubled slash, which means the same as one.
      return FileNames.encode(
          FileNames.text(Files.readSymbolicLink(file)).replaceAll("/{2,}", "/"));
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      byte[] content = new byte[(int) Math.min(stat.size(), limit) + 1];
      int length = in.readNBytes(content, 0, content.length);
      while (length == content.length && length <= limit) {
        content = Arrays.copyOf(content, (int) Math.min(2L * length, limit + 1L));
        length += in.readNBytes(content, length, content.length - length);
      }
      return Arrays.copyOf(content, length);
    }
  }
}
