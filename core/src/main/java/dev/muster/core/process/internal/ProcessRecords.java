package dev.muster.core.process.internal;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notes in a state folder the processes that no later host would look for in the journal, so that
 * they can be ended if their own host is killed. Each has a file: a version line, then the id and
 * start of the host, and the id, start and marker of the process. Every call blocks, and logs its
 * failures.
 */
public final class ProcessRecords {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessRecords.class);
  private static final String HEADER = "muster process 1\n";
  private static final Pattern RECORD =
      Pattern.compile(HEADER + "(\\d{1,18})\n(.*)\n(-?\\d{1,18})\n(.*)\n(.*)\n");

  private final Path folder;

  public ProcessRecords(Path state) {
    folder = state.resolve("processes");
  }

  public void add(ProcessId process) {
    try {
      write(file(process), process);
    } catch (IOException e) {
      LOG.warn("Process {} could not be noted, and would outlive a killed host", process.pid(), e);
    }
  }

  private void write(Path file, ProcessId process) throws IOException {
    ProcessId host = Orphans.identify(ProcessHandle.current(), "");
    OwnerOnly.createFolders(folder);
    Files.writeString(file, HEADER + lines(host) + lines(process) + process.marker() + "\n");
  }

  private static String lines(ProcessId process) {
    return process.pid() + "\n" + process.start() + "\n";
  }

  /**
   * Notes that this host is using something, unless a live host has noted the same. Of two that ask
   * at once, both may be refused.
   *
   * @return what takes the note back; empty if refused
   */
  public Optional<Runnable> claim(String what) throws IOException {
    String prefix = Digests.hex(what, 8) + "-";
    Path own = folder.resolve(prefix + UUID.randomUUID());
    write(own, new ProcessId(-1, "", ""));
    endAbandoned();
    try (Stream<Path> files = Files.list(folder)) {
      if (files.noneMatch(
          file ->
              !file.equals(own)
                  && String.valueOf(file.getFileName()).startsWith(prefix)
                  && read(file).isPresent())) {
        return Optional.of(() -> PortableFiles.deleteQuietly(own));
      }
    }
    PortableFiles.deleteQuietly(own);
    return Optional.empty();
  }

  public void remove(ProcessId process) {
    PortableFiles.deleteQuietly(file(process));
  }

  private Path file(ProcessId process) {
    return folder.resolve(
        Digests.hex(process.pid() + " " + process.start() + " " + process.marker(), 16));
  }

  /** Ends those whose host is dead, with their descendants. A newer record is left as it is. */
  public void endAbandoned() {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> files = Files.list(folder)) {
      files.toList().forEach(ProcessRecords::endIfAbandoned);
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("{} could not be read", folder, e);
    }
  }

  private static void endIfAbandoned(Path file) {
    try {
      read(file)
          .filter(entry -> Orphans.find(entry.host()).filter(ProcessTree::isRunning).isEmpty())
          .ifPresent(
              entry -> {
                Orphans.end(entry.process());
                PortableFiles.deleteQuietly(file);
              });
    } catch (MusterException e) {
      LOG.warn("The process that {} names could not be ended", file, e);
    }
  }

  private record Entry(ProcessId host, ProcessId process) {}

  /** Empty for a file that is half written, newer, or gone meanwhile. */
  private static Optional<Entry> read(Path file) {
    try {
      return Optional.of(RECORD.matcher(Files.readString(file)))
          .filter(Matcher::matches)
          .map(
              fields ->
                  new Entry(
                      new ProcessId(Long.parseLong(fields.group(1)), fields.group(2), ""),
                      new ProcessId(
                          Long.parseLong(fields.group(3)), fields.group(4), fields.group(5))));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }
}
