package dev.muster.http;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.Radar;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.preset.Presets;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewFiles;
import dev.muster.review.finding.domain.Finding;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A project, and what the host lets the clients of a {@link MusterServer} do with it. Thread-safe,
 * and holds nothing open. The permission requests that wait are kept here, so they outlast a
 * server.
 */
public final class ServedProject {
  private static final String ID = "[A-Za-z0-9][A-Za-z0-9._-]{0,63}";

  private final Muster muster;
  private final Path folder;
  private final String id;
  private final Presets presets;
  private final Optional<Function<Team, RunOptions.Builder>> runs;
  private final Consumer<Radar.Builder> radar;
  private final DismissedFindings dismissals;
  private final PendingPermissions permissions = new PendingPermissions();

  private ServedProject(Builder builder) {
    muster = builder.muster;
    folder = builder.folder;
    id = builder.id.orElseGet(() -> idFrom(nameOf(builder.folder)));
    presets = builder.presets;
    runs = builder.runs;
    radar = builder.radar;
    dismissals = new DismissedFindings(builder.dismissedIn);
  }

  /**
   * Starts on a project whose runs clients can watch and steer, and not yet start.
   *
   * @param muster the host's own, which it closes after the server
   * @param folder the project that {@code muster} was built for
   */
  public static Builder builder(Muster muster, Path folder) {
    return new Builder(requireNonNull(muster, "muster"), folder.toAbsolutePath().normalize());
  }

  /** What the API's paths call it. */
  public String id() {
    return id;
  }

  /** Puts requests to the clients, for a run that the host starts itself under the ask policy. */
  public PermissionHandler permissionHandler() {
    return (member, call) -> permissions.ask(Optional.empty(), member, call);
  }

  /**
   * The findings that clients have dismissed. The server leaves them out of the verdicts that it
   * shows; give them to {@code ReviewOptions.Builder.dismissed} so that a run's panel does too.
   */
  public List<Finding.Known> dismissed() {
    return dismissals.all();
  }

  DismissedFindings dismissals() {
    return dismissals;
  }

  Muster muster() {
    return muster;
  }

  Path folder() {
    return folder;
  }

  String name() {
    return nameOf(folder);
  }

  Presets presets() {
    return presets;
  }

  Optional<Function<Team, RunOptions.Builder>> runOptions() {
    return runs;
  }

  Consumer<Radar.Builder> radarSettings() {
    return radar;
  }

  PendingPermissions permissions() {
    return permissions;
  }

  private static String nameOf(Path folder) {
    Path last = folder.getFileName();
    return (last == null ? folder : last).toString();
  }

  private static String idFrom(String name) {
    String safe = name.replaceAll("[^A-Za-z0-9._-]+", "-").replaceFirst("^[._-]+", "");
    return safe.isEmpty() ? "project" : safe.substring(0, Math.min(safe.length(), 64));
  }

  /** Builds a project. Not thread-safe. */
  public static final class Builder {
    private final Muster muster;
    private final Path folder;
    private Optional<String> id = Optional.empty();
    private Presets presets;
    private Optional<Function<Team, RunOptions.Builder>> runs = Optional.empty();
    private Consumer<Radar.Builder> radar = builder -> {};
    private Optional<Path> dismissedIn = Optional.empty();

    private Builder(Muster muster, Path folder) {
      this.muster = muster;
      this.folder = folder;
      this.presets = Presets.of(folder);
    }

    /** Up to 64 letters, digits and {@code ._-}; by default made from the folder's name. */
    public Builder id(String id) {
      if (!id.matches(ID)) {
        throw new IllegalArgumentException(
            "the project's id is "
                + Problem.quote(id)
                + "; use up to 64 letters, digits and ._-, with a letter or digit first");
      }
      this.id = Optional.of(id);
      return this;
    }

    /** The teams to list, start and delete; by default {@link Presets#of} the folder. */
    public Builder presets(Presets presets) {
      this.presets = requireNonNull(presets, "presets");
      return this;
    }

    /**
     * Lets clients start, resume and rewind runs; by default they cannot. The function chooses the
     * agents, commands, budgets and permission policy. It is called for each such request, on a
     * thread that may block, and must give a new builder each time, or throw {@link
     * IllegalArgumentException} to refuse the team. The server then sets the permission handler,
     * and what the client chose of the iteration limit, worktree strategy, start and base.
     */
    public Builder runOptions(Function<Team, RunOptions.Builder> options) {
      runs = Optional.of(options);
      return this;
    }

    /** Changes the settings of the server's radar, which watches all of the project's worktrees. */
    public Builder radar(Consumer<Radar.Builder> settings) {
      radar = requireNonNull(settings, "settings");
      return this;
    }

    /**
     * Keeps the findings that clients dismiss in this file, which {@link ReviewFiles#dismissed}
     * reads. By default they are kept in memory.
     */
    public Builder dismissedIn(Path file) {
      dismissedIn = Optional.of(file.toAbsolutePath());
      return this;
    }

    /**
     * Throws {@code MusterException} if there is a file of dismissed findings that cannot be read.
     */
    public ServedProject build() {
      return new ServedProject(this);
    }
  }
}
