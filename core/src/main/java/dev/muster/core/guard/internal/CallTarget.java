package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.text.internal.Glob;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place that a tool call points at.
 *
 * @param path a file or a folder, with links followed
 * @param glob for paths below it, if the call gave a pattern
 * @param written whether the call is known to write there, and does not just mention it
 */
record CallTarget(Path path, Optional<Glob> glob, boolean written) {
  private static final Pattern HOME = Pattern.compile("^(~|\\$HOME|\\$\\{HOME})(?=/|$)");
  private static final Pattern GLOB = Pattern.compile("(?s)(.*?/)??([^/]*[*?\\[{].*)");

  /** Empty if the word cannot be a path. Blocks. */
  static Optional<CallTarget> of(Path folder, String word, boolean written) {
    try {
      String rest = HOME.matcher(word).replaceFirst("");
      String text = rest.equals(word) ? word : System.getProperty("user.home") + rest;
      Matcher glob = GLOB.matcher(text);
      if (!glob.matches() || exists(folder, text)) {
        return Optional.of(
            new CallTarget(PortableFiles.real(folder.resolve(text)), Optional.empty(), written));
      }
      return Optional.of(
          new CallTarget(
              PortableFiles.real(glob.group(1) == null ? folder : folder.resolve(glob.group(1))),
              Optional.of(
                  Glob.parse(
                          "/" + glob.group(2).replaceAll("\\{[^}]*}", "*").replaceFirst("/+$", ""))
                      .orElseThrow(IllegalArgumentException::new)),
              written));
    } catch (IllegalArgumentException notAPath) {
      return Optional.empty();
    }
  }

  /** Names such as {@code [id].tsx} look like patterns. */
  private static boolean exists(Path folder, String text) {
    return text.indexOf('*') < 0 && FileStamp.of(folder.resolve(text)).isPresent();
  }

  /** Whether it stands for this very file. */
  boolean is(Path file) {
    return glob.isEmpty() ? file.equals(path) : covers(file);
  }

  /** Whether it stands for this file, or for a folder above it. */
  boolean covers(Path file) {
    return file.startsWith(path)
        && glob.map(
                pattern ->
                    pattern.covers(
                        path.relativize(file).toString().replace(File.separatorChar, '/')))
            .orElse(true);
  }
}
