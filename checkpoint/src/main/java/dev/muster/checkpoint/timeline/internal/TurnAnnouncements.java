package dev.muster.checkpoint.timeline.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.process.internal.HostProcesses;
import dev.muster.core.process.internal.Programs;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A small file for each running turn, in a folder that all of a user's hosts share, so that hosts
 * with different stores know of each other. It counts while its host's process lives. Its methods
 * block, and never fail: the store's own locks hold without them.
 *
 * <p>A file holds a version, the host, and then pairs of a turn's id and folder, each ended by NUL:
 * first its own turn, then those that ran beside it.
 */
public record TurnAnnouncements(Path directory) {
  private static final Logger LOG = LoggerFactory.getLogger(TurnAnnouncements.class);
  private static final String PREFIX = "muster-turn-";
  private static final String VERSION = "1";

  private record Announced(Path file, String turn, String folder) {}

  /** Hosts must agree on it, so it depends on none of their settings where that is possible. */
  public static Path defaultDirectory() {
    Path shared = Path.of("/tmp");
    return !Programs.onWindows() && Files.isWritable(shared) ? shared : TempFolder.systemFolder();
  }

  /** Gives the turn's file, if it could be written. */
  Optional<Path> announce(String turn, String folder) {
    Path file = null;
    try {
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      file = Files.createTempFile(directory, PREFIX, "");
      append(file, VERSION, HostProcesses.current(), turn, folder);
      for (Announced other : overlapping(folder)) {
        if (!other.file().equals(file)) {
          append(file, other.turn(), other.folder());
          append(other.file(), turn, folder);
        }
      }
    } catch (IOException e) {
      LOG.warn("Hosts with other stores may not know of the turn in {}", folder, e);
    }
    return Optional.ofNullable(file);
  }

  private static void append(Path file, String... fields) throws IOException {
    try {
      Files.write(
          file,
          FileNames.encode(String.join("\0", fields) + "\0"),
          StandardOpenOption.APPEND,
          NOFOLLOW_LINKS);
    } catch (NoSuchFileException ended) {
      // Its turn has just ended.
    }
  }

  /** The turns that ran beside this one, each with its folder from the top of this one's. */
  Map<String, String> beside(Path file) {
    List<String> fields = fields(file);
    Map<String, String> others = new TreeMap<>();
    for (int i = 4; i + 1 < fields.size(); i += 2) {
      others.put(
          fields.get(i),
          FolderNames.relative(
                  FolderNames.toPath(fields.get(3)), FolderNames.toPath(fields.get(i + 1)))
              .orElse(""));
    }
    return others;
  }

  void withdraw(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.warn("Rewinds are refused until {} is removed", file, e);
    }
  }

  /** Whether a turn is running in, above or under a folder. */
  boolean anyOverlaps(String folder) {
    return !overlapping(folder).isEmpty();
  }

  private List<Announced> overlapping(String folder) {
    List<Announced> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, PREFIX + "*")) {
      for (Path file : files) {
        List<String> fields = fields(file);
        if (fields.size() < 4 || !fields.get(0).equals(VERSION)) {
          continue;
        }
        if (HostProcesses.isGone(fields.get(1))) {
          withdraw(file);
        } else if (FolderNames.overlap(folder, fields.get(3))
            && HostProcesses.isRunning(fields.get(1))) {
          found.add(new Announced(file, fields.get(2), fields.get(3)));
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("No turns are announced in {}", directory, e);
    }
    return found;
  }

  /** Only those that are whole. */
  private static List<String> fields(Path file) {
    byte[] bytes =
        Files.isSymbolicLink(file) ? new byte[0] : GitFiles.read(file).orElse(new byte[0]);
    List<String> parts = List.of(FileNames.decode(bytes).split("\0", -1));
    return parts.subList(0, parts.size() - 1);
  }
}
