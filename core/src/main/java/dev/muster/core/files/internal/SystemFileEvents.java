package dev.muster.core.files.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a tree to the system's watcher where that can be trusted. */
public final class SystemFileEvents implements FileEvents {
  /** These can change without the local kernel knowing. */
  private static final Pattern REMOTE =
      Pattern.compile(
          "nfs.*|cifs|smb.*|9p|v9fs|fuse.*|v(box|irtio)s?fs?|drvfs|prl_fs|ceph|afs|lustre|gpfs|gfs2?|ocfs2");

  private @Nullable Watcher watcher;
  private int users;

  @Override
  public Watch watch(Path root, Consumer<String> changed) {
    try {
      // On macOS the JDK's watcher polls, and on Windows it keeps folders from being renamed.
      if (!System.getProperty("os.name", "").equals("Linux")
          || REMOTE.matcher(Files.getFileStore(root).type()).matches()) {
        return new InactiveWatch();
      }
      return new WatchedTree(acquire(), root, changed, this::release);
    } catch (IOException | UnsupportedOperationException cannotWatch) {
      return new InactiveWatch();
    }
  }

  private synchronized Watcher acquire() throws IOException {
    if (watcher == null) {
      watcher = Watcher.start();
    }
    users++;
    return watcher;
  }

  private synchronized void release() {
    if (--users == 0) {
      requireNonNull(watcher).close();
      watcher = null;
    }
  }
}
