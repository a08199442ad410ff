package dev.muster.core.files.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What work on files must allow for, to do the same on Windows and macOS as on Linux. */
public final class PortableFiles {
  private static final Logger LOG = LoggerFactory.getLogger(PortableFiles.class);
  private static final Pattern DEVICE =
      Pattern.compile("(?is)(con|prn|aux|nul|(com|lpt)\\d) *+(\\..*)?");

  private PortableFiles() {}

  /** Whether Windows takes this file name for a device, as it does whatever the extension. */
  public static boolean isDevice(String name) {
    return DEVICE.matcher(name).matches();
  }

  /**
   * The path with its links resolved, as far as it exists. On macOS even /tmp and /var are links.
   */
  public static Path real(Path path) {
    Path absolute = path.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException missing) {
      Path parent = absolute.getParent();
      return parent == null ? absolute : real(parent).resolve(absolute.getFileName()).normalize();
    }
  }

  /** Deletes a file, or a folder with all that is in it. No link is followed. */
  public static void deleteTree(Path top) throws IOException {
    try (Stream<Path> files = Files.walk(top)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        delete(file);
      }
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** As {@link #deleteTree}, for what may be missing. A failure is logged. */
  public static void deleteQuietly(Path top) {
    try {
      if (Files.exists(top, NOFOLLOW_LINKS)) {
        deleteTree(top);
      }
    } catch (IOException e) {
      LOG.warn("{} could not be removed", top, e);
    }
  }

  /** Deletes a file if it is there. Windows keeps a read-only one, as all of git's objects are. */
  public static void delete(Path file) throws IOException {
    try {
      Files.deleteIfExists(file);
    } catch (AccessDeniedException e) {
      if (!file.getFileSystem().getSeparator().equals("\\")) {
        throw e;
      }
      Files.setAttribute(file, "dos:readonly", false, NOFOLLOW_LINKS);
      Files.deleteIfExists(file);
    }
  }
}
