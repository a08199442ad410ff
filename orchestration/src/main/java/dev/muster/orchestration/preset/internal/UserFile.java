package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.Fields;
import dev.muster.orchestration.preset.internal.domain.StoredTeam;
import dev.muster.orchestration.preset.internal.domain.TeamNames;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The user's own teams, in one JSON file.
 *
 * <p>A change takes a lock, reads the file, writes a whole new one beside it and renames that over
 * it. So readers need no lock, and a crash leaves the old file or the new. Entries that the change
 * does not concern are carried over as they are, even those that cannot be read as teams.
 */
public final class UserFile {
  private static final int VERSION = 1;
  private static final int MOST_TEAMS = 1000;
  private static final int MOST_BYTES = 16 * TextFiles.MIB;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Path file;

  private record Contents(Fields json, List<?> entries) {}

  /** The path is absolute. */
  public UserFile(Path file) {
    this.file = file;
  }

  public static Path usualPlace() {
    return usualPlace(
        System.getenv(), System.getProperty("os.name", ""), System.getProperty("user.home", ""));
  }

  static Path usualPlace(Map<String, String> environment, String os, String userHome) {
    Path home = absolute(environment.get("HOME")).orElse(Path.of(userHome));
    Path usual =
        os.startsWith("Windows")
            ? absolute(environment.get("APPDATA")).orElse(Path.of(userHome, "AppData", "Roaming"))
            : home.resolve(os.startsWith("Mac") ? "Library/Application Support" : ".config");
    return absolute(environment.get("XDG_CONFIG_HOME")).orElse(usual).resolve("muster/teams.json");
  }

  /** Where Claude Code keeps the user's own agents. */
  public static Path usualAgents() {
    return usualAgents(System.getenv(), System.getProperty("user.home", ""));
  }

  static Path usualAgents(Map<String, String> environment, String userHome) {
    Path home = absolute(environment.get("HOME")).orElse(Path.of(userHome));
    return absolute(environment.get("CLAUDE_CONFIG_DIR"))
        .orElse(home.resolve(".claude"))
        .resolve("agents");
  }

  private static Optional<Path> absolute(@Nullable String variable) {
    return Optional.ofNullable(variable).map(Path::of).filter(Path::isAbsolute);
  }

  Reading read() {
    Reading reading = new Reading();
    String path = file.toString();
    try {
      for (Object entry : load().entries()) {
        Optional<String> name = StoredTeam.nameOf(entry);
        String which =
            name.map(own -> "the team '" + Excerpts.line(own, 100) + "'").orElse("a team");
        reading.about(name);
        try {
          Team team =
              StoredTeam.read(
                  Fields.of("each team", entry),
                  key -> reading.problem(path, "in " + which + ", " + Flaw.unknownField(key)));
          reading.found(new Found(team, Preset.Source.USER, Optional.of(path), true));
        } catch (IllegalArgumentException e) {
          reading.problem(path, which + " is left out: " + e.getMessage());
        }
      }
    } catch (Unreadable e) {
      reading.problem(path, "your teams cannot be read: " + e.why());
    }
    return reading;
  }

  public void save(Team team) {
    change(
        entries -> {
          int at = indexOf(entries, team.name());
          if (at < 0) {
            entries.add(StoredTeam.write(team));
          } else {
            entries.set(at, StoredTeam.write(team));
          }
          return true;
        });
  }

  public boolean delete(String name) {
    return !Files.notExists(file, NOFOLLOW_LINKS)
        && change(
            entries -> {
              int at = indexOf(entries, name);
              if (at >= 0) {
                entries.remove(at);
              }
              return at >= 0;
            });
  }

  /** Of several with this name, the one that is listed: the first that can be read. */
  private static int indexOf(List<?> entries, String name) {
    return IntStream.range(0, entries.size())
        .filter(
            i ->
                StoredTeam.nameOf(entries.get(i))
                    .filter(own -> TeamNames.same(own, name))
                    .isPresent())
        .boxed()
        .min(
            Comparator.comparing((Integer i) -> !StoredTeam.isTeam(entries.get(i)))
                .thenComparing(i -> i))
        .orElse(-1);
  }

  private Contents load() throws Unreadable {
    if (Files.notExists(file, NOFOLLOW_LINKS)) {
      return new Contents(Fields.of("the file", Map.of("version", VERSION)), List.of());
    }
    try {
      Fields json = JsonValues.readLosslessly(TextFiles.read(file.toRealPath(), MOST_BYTES));
      json.requireVersion(VERSION);
      List<?> entries = json.list("teams").orElseThrow(() -> new Unreadable("it has no 'teams'"));
      if (entries.size() > MOST_TEAMS) {
        throw new Unreadable("it has more than the limit of " + MOST_TEAMS + " teams");
      }
      return new Contents(json, entries);
    } catch (IOException e) {
      throw Unreadable.of(e);
    } catch (IllegalArgumentException e) {
      throw new Unreadable(String.valueOf(e.getMessage()), e);
    }
  }

  /** Writes the entries back if the edit says that it changed them. */
  private boolean change(Predicate<List<@Nullable Object>> edit) {
    try {
      Path real = real();
      // Closing any descriptor of a file drops the process's lock on it, so only one thread may
      // have it open. An interned string is a monitor that other class loaders share too.
      synchronized (("muster teams " + real).intern()) {
        try (FileChannel lock =
            FileChannel.open(
                beside(real, ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
          acquire(lock);
          Contents old = load();
          List<@Nullable Object> entries = new ArrayList<>(old.entries());
          if (!edit.test(entries)) {
            return false;
          }
          byte[] bytes = JsonValues.write(old.json().with("teams", entries));
          if (entries.size() > MOST_TEAMS || bytes.length > MOST_BYTES) {
            throw new Unreadable(
                "it would be over its limit of " + MOST_TEAMS + " teams or 16 MiB");
          }
          replace(real, bytes);
          return true;
        }
      }
    } catch (Unreadable e) {
      throw new MusterException(file + " is left as it is: " + e.why(), e);
    } catch (IOException e) {
      throw new MusterException(file + " cannot be written: " + Unreadable.reason(e), e);
    }
  }

  /** Where the file really is. People link it into their dotfiles, and the link must survive. */
  private Path real() throws IOException, Unreadable {
    Path parent = file.getParent();
    if (parent == null || Files.isDirectory(file)) {
      throw new Unreadable("it is not a regular file");
    }
    if (Files.isSymbolicLink(file)) {
      return file.toRealPath();
    }
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    return parent.toRealPath().resolve(file.getFileName());
  }

  private static void acquire(FileChannel lock) throws IOException {
    long start = System.nanoTime();
    while (lock.tryLock() == null) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IOException("another process has held it for " + Excerpts.duration(PATIENCE));
      }
      try {
        Thread.sleep(2);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted while another process held it", e);
      }
    }
  }

  private static void replace(Path real, byte[] bytes) throws IOException {
    Path draft = beside(real, ".new");
    try {
      Files.deleteIfExists(draft);
      Files.createFile(draft);
      if (Files.exists(real)
          && real.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(real));
      }
      TextFiles.write(draft, bytes);
      TextFiles.rename(draft, real);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Path beside(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }
}
