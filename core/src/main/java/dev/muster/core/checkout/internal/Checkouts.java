package dev.muster.core.checkout.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out {@link Checkout}s, and keeps one of each repository for the next caller, so that only
 * the files that differ are written. Thread-safe, and several processes can share its folder.
 *
 * <p>A checkout is taken and returned by a rename, between {@code idle-<repository>} and {@code
 * busy-<process>-<number>}. One whose process is gone is removed and not used again, since an agent
 * may still be at work in it.
 */
public final class Checkouts implements AutoCloseable {
  private static final Pattern BUSY = Pattern.compile("busy-(\\d{1,18})-\\d+");

  private final Optional<Path> state;
  private @Nullable TempFolder temporary;

  private Checkouts(Optional<Path> state) {
    this.state = state;
  }

  /** Checkouts that stay in a state folder. Nothing is created until one is taken. */
  public static Checkouts in(Path state) {
    return new Checkouts(Optional.of(state));
  }

  /** Checkouts in the system's temporary folder, which closing removes. */
  public static Checkouts temporary() {
    return new Checkouts(Optional.empty());
  }

  /** Where the files that are taken back from agents are kept. */
  public Path keptUnder() {
    return state.map(folder -> folder.resolve("taken-back")).orElseGet(TempFolder::systemFolder);
  }

  /**
   * An empty checkout, or one with the files that it last had. Blocks.
   *
   * @param source the top of a work tree, or any other folder
   */
  public Checkout acquire(Path source) {
    CheckoutSource found = CheckoutSource.at(PortableFiles.real(source));
    Path home = home();
    Path idle = home.resolve("idle-" + Digests.hex(found.identity(), 6));
    TempFolder busy = newBusyFolder(home);
    try {
      removeAbandoned(home);
      try {
        Files.move(idle, busy.path(), ATOMIC_MOVE);
      } catch (IOException noneIsIdle) {
        // The new, empty folder will do.
      }
      return new Checkout(found, PortableFiles.real(busy.path()), idle, keptUnder());
    } catch (IOException | RuntimeException e) {
      busy.close();
      throw new MusterException(
          "no checkout can be made in " + home + ": " + Failures.describe(e), e);
    }
  }

  /** Removes those that are not in use, which still hold the files that they last had. Blocks. */
  public void removeIdle() {
    Path home = home();
    if (!Files.isDirectory(home)) {
      return;
    }
    try (Stream<Path> all = Files.list(home)) {
      for (Path idle :
          all.filter(path -> String.valueOf(path.getFileName()).startsWith("idle-")).toList()) {
        try (TempFolder taken = newBusyFolder(home)) {
          Files.move(idle, taken.path().resolve("old"), ATOMIC_MOVE);
        } catch (NoSuchFileException takenMeanwhile) {
          // Then it is not idle.
        }
      }
      removeAbandoned(home);
    } catch (IOException e) {
      throw new MusterException(home + " cannot be emptied: " + Failures.describe(e), e);
    }
  }

  private static TempFolder newBusyFolder(Path home) {
    return TempFolder.in(home, "busy-" + ProcessHandle.current().pid() + "-");
  }

  private synchronized Path home() {
    if (state.isPresent()) {
      return state.get().resolve("checkouts");
    }
    if (temporary == null) {
      temporary = TempFolder.in(TempFolder.systemFolder(), "muster-checkouts-");
    }
    return temporary.path();
  }

  private static void removeAbandoned(Path home) throws IOException {
    try (Stream<Path> all = Files.list(home)) {
      for (Path folder : all.toList()) {
        Matcher busy = BUSY.matcher(String.valueOf(folder.getFileName()));
        if (busy.matches() && ProcessHandle.of(Long.parseLong(busy.group(1))).isEmpty()) {
          PortableFiles.deleteQuietly(folder);
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    if (temporary != null) {
      temporary.close();
    }
  }
}
