package dev.muster.orchestration.preset.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.preset.internal.domain.ConfigObject;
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
public final class UserTeamsFile {
  private static final int VERSION = 1;
  private static final int MOST_TEAMS = 1000;
  private static final int MOST_BYTES = 16 * ProjectFiles.MIB;
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(10);

  private final Path file;

  private record Contents(ConfigObject json, List<JsonNode> entries) {}

  /** The path is absolute. */
  public UserTeamsFile(Path file) {
    this.file = file;
  }

  public static Path defaultFile() {
    return defaultFile(
        System.getenv(), System.getProperty("os.name", ""), System.getProperty("user.home", ""));
  }

  static Path defaultFile(Map<String, String> environment, String os, String userHome) {
    Path home = absolute(environment.get("HOME")).orElse(Path.of(userHome));
    Path usual =
        os.startsWith("Windows")
            ? absolute(environment.get("APPDATA")).orElse(Path.of(userHome, "AppData", "Roaming"))
            : home.resolve(os.startsWith("Mac") ? "Library/Application Support" : ".config");
    return absolute(environment.get("XDG_CONFIG_HOME")).orElse(usual).resolve("muster/teams.json");
  }

  /** Where Claude Code keeps the user's own agents. */
  public static Path defaultAgentsFolder() {
    return defaultAgentsFolder(System.getenv(), System.getProperty("user.home", ""));
  }

  static Path defaultAgentsFolder(Map<String, String> environment, String userHome) {
    Path home = absolute(environment.get("HOME")).orElse(Path.of(userHome));
    return absolute(environment.get("CLAUDE_CONFIG_DIR"))
        .orElse(home.resolve(".claude"))
        .resolve("agents");
  }

  private static Optional<Path> absolute(@Nullable String variable) {
    return Optional.ofNullable(variable).map(Path::of).filter(Path::isAbsolute);
  }

  LoadedPresets read() {
    LoadedPresets loaded = new LoadedPresets();
    String path = file.toString();
    try {
      for (JsonNode entry : load().entries()) {
        Optional<String> name = StoredTeam.nameOf(entry);
        String which =
            name.map(own -> "the team '" + Excerpts.line(own, 100) + "'").orElse("a team");
        loaded.about(name);
        try {
          Team team =
              StoredTeam.read(
                  ConfigObject.of("each team", entry),
                  problem -> loaded.problem(path, "in " + which + ", " + problem));
          loaded.add(team, Preset.Source.USER, path, true);
        } catch (IllegalArgumentException e) {
          loaded.problem(path, which + " is left out: " + e.getMessage());
        }
      }
    } catch (UnreadableFileException e) {
      loaded.problem(path, "your teams cannot be read: " + e.reason());
    }
    return loaded;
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
  private static int indexOf(List<JsonNode> entries, String name) {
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

  private Contents load() throws UnreadableFileException {
    if (Files.notExists(file, NOFOLLOW_LINKS)) {
      return new Contents(new ConfigObject(Json.object().put("version", VERSION)), List.of());
    }
    try {
      ConfigObject json =
          ConfigFormats.readJsonLosslessly(ProjectFiles.readText(file.toRealPath(), MOST_BYTES));
      json.requireVersion(VERSION);
      List<JsonNode> entries =
          json.list("teams").orElseThrow(() -> new UnreadableFileException("it has no 'teams'"));
      if (entries.size() > MOST_TEAMS) {
        throw new UnreadableFileException("it has more than the limit of " + MOST_TEAMS + " teams");
      }
      return new Contents(json, entries);
    } catch (IOException e) {
      throw UnreadableFileException.of(e);
    } catch (IllegalArgumentException e) {
      throw new UnreadableFileException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Writes the entries back if the edit says that it changed them. */
  private boolean change(Predicate<List<JsonNode>> edit) {
    try {
      Path real = real();
      // Closing any descriptor of a file drops the process's lock on it, so only one thread may
      // have it open. An interned string is a monitor that other class loaders share too.
      synchronized (("muster teams " + real).intern()) {
        try (FileChannel lock =
            FileChannel.open(
                real.resolveSibling(real.getFileName() + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
          acquire(lock);
          Contents old = load();
          List<JsonNode> entries = new ArrayList<>(old.entries());
          if (!edit.test(entries)) {
            return false;
          }
          byte[] bytes = ConfigFormats.writeJson(old.json().withList("teams", entries));
          if (entries.size() > MOST_TEAMS || bytes.length > MOST_BYTES) {
            throw new UnreadableFileException(
                "it would be over its limit of " + MOST_TEAMS + " teams or 16 MiB");
          }
          AtomicFile.write(real, bytes);
          return true;
        }
      }
    } catch (UnreadableFileException e) {
      throw new MusterException(file + " is left as it is: " + e.reason(), e);
    } catch (IOException e) {
      throw new MusterException(file + " cannot be written: " + Failures.describe(e), e);
    }
  }

  /** Where the file really is. People link it into their dotfiles, and the link must survive. */
  private Path real() throws IOException, UnreadableFileException {
    Path parent = file.getParent();
    if (parent == null || Files.isDirectory(file)) {
      throw new UnreadableFileException("it is not a regular file");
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
      if (System.nanoTime() - start > LOCK_TIMEOUT.toNanos()) {
        throw new IOException("another process has held it for " + Excerpts.duration(LOCK_TIMEOUT));
      }
      try {
        Thread.sleep(2);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("interrupted while another process held it", e);
      }
    }
  }
}
