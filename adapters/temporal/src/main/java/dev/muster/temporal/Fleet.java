package dev.muster.temporal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.temporal.internal.FleetProcess;
import dev.muster.temporal.internal.FleetSettings;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This process's part in a fleet that Temporal drives. It starts and follows runs, and after {@link
 * #work} it also carries them out. Thread-safe.
 *
 * <pre>{@code
 * try (Fleet fleet =
 *     Fleet.builder("temporal:7233", journal, Muster.builder().project(folder))
 *         .remote("origin")
 *         .connect()) {
 *   RunResult result = fleet.start(team, "Make the test pass", RunOptions.defaults()).await();
 * }
 * }</pre>
 */
public final class Fleet implements AutoCloseable {
  static {
    // Temporal's jars are on the class path even when this is a named module.
    Fleet.class.getModule().addReads(Fleet.class.getClassLoader().getUnnamedModule());
  }

  private final FleetProcess process;

  private Fleet(FleetProcess process) {
    this.process = process;
  }

  /**
   * Begins with what every part of a fleet needs.
   *
   * @param address the Temporal server, as {@code HOST:PORT}
   * @param journal the one that the whole fleet shares; the host closes it, after the fleet
   * @param muster this machine's clone of the project; and for a worker its state folder, agent,
   *     hooks, checkpoints and review panel. The fleet sets its journal, and builds it.
   * @throws IllegalArgumentException if the address is not of that form
   */
  public static Builder builder(String address, Journal journal, Muster.Builder muster) {
    return new Builder(address, journal, muster);
  }

  /**
   * Starts a run from the project's present commit, or where the options say. Blocks until it is
   * durable; it then waits for a worker with a free slot. Its futures outwait an outage.
   *
   * <p>If this throws, no worker gets the run, though the journal may list it as unfinished. If
   * Temporal goes away just as the run is handed over, this returns, and the fleet keeps trying
   * while it is open; so does a later {@link #attach}. If Temporal refuses the run, its result is a
   * failure that says why.
   *
   * @param options its agents and session limits are not used, and of its gates and review panel
   *     only the names: a worker has its own
   * @throws IllegalArgumentException for an empty goal, an unknown member, or a run in place
   * @throws MusterException naming Temporal, the journal, the project or the remote, whichever
   *     cannot be used
   * @throws IllegalStateException after {@link #close}
   */
  public Run start(Team team, String goal, RunOptions options) {
    return process.start(team, goal, options);
  }

  /**
   * Follows a run that any process started, ended or not. If it ended as {@code usage_limited}, or
   * is unfinished and Temporal no longer has its workflow, a new one goes on from the journal. A
   * blocked run gives its result, unless the options {@linkplain
   * RunOptions.Builder#allowTestChanges allow its edits}. Blocks for a moment.
   *
   * @param options only its permission handler is used, and whether it allows test changes
   * @throws MusterException if the run is unknown or not a fleet's; and as {@link #start} does
   */
  public Run attach(String run, RunOptions options) {
    return process.attach(run, "", options);
  }

  /**
   * Goes on with a blocked run, as {@link Muster#goOn} does, on any worker with a free slot. Blocks
   * until the answer is durable.
   *
   * @param options as for {@link #attach}
   * @throws IllegalArgumentException if the text is blank
   * @throws MusterException with nothing changed, if the run is not blocked or the text is too
   *     long; and as {@link #attach} does
   */
  public Run answer(String run, String text, RunOptions options) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("the answer is empty");
    }
    return process.attach(run, text, options);
  }

  /** Whether a worker with this queue and journal has polled in the last few minutes. Blocks. */
  public boolean hasWorkers() {
    return process.hasWorkers();
  }

  /**
   * Makes this process a worker until it is closed. Returns at once.
   *
   * @throws IllegalStateException if it is one already, or after {@link #close}
   */
  public void work(WorkOptions options) {
    process.work(options.slots(), options.silenceLimit(), options::configure);
  }

  /**
   * Stops following and working. Every run goes on: the agents here are ended, and other workers
   * repeat their turns. Blocks, and is safe to repeat.
   */
  @Override
  public void close() {
    process.close();
  }

  /** Builds a fleet. Not thread-safe. */
  public static final class Builder {
    private static final Pattern ADDRESS =
        Pattern.compile("([A-Za-z0-9._-]{1,253}|\\[[0-9A-Fa-f:.]{2,45}]):(\\d{1,5})");
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,100}");

    private final String address;
    private final Journal journal;
    private final Muster.Builder muster;
    private String namespace = "default";
    private String queue = "muster";
    private Optional<String> remote = Optional.empty();
    private int maxHistoryEvents = 4000;
    private Consumer<WorkflowServiceStubsOptions.Builder> connection = options -> {};

    private Builder(String address, Journal journal, Muster.Builder muster) {
      Matcher parts = ADDRESS.matcher(address);
      int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
      if (port < 1 || port > 65_535) {
        throw new IllegalArgumentException(
            "the Temporal server's address must be HOST:PORT, such as localhost:7233");
      }
      this.address = address;
      this.journal = requireNonNull(journal, "journal");
      this.muster = requireNonNull(muster, "muster");
    }

    /** Temporal's namespace; by default {@code default}. */
    public Builder namespace(String name) {
      namespace = name("the namespace", name);
      return this;
    }

    /**
     * By default {@code muster}. Any worker of a queue may get any of its runs, so give each
     * repository, and each set of agents, a queue of its own.
     */
    public Builder queue(String name) {
      queue = name("the queue", name);
      return this;
    }

    private static String name(String what, String name) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            what + " must be 1 to 100 letters, digits, dots, hyphens or underscores");
      }
      return name;
    }

    /**
     * The git remote through which commits travel: a name, a path or a URL. Only branches under
     * {@code muster/} are pushed. By default there is none, and a run cannot leave its clone.
     */
    public Builder remote(String remote) {
      this.remote = Optional.of(remote);
      return this;
    }

    /**
     * How many events a workflow's history may have before the run continues as new, which it does
     * between tasks. From 1 to 40,000; by default 4,000.
     */
    public Builder maxHistoryEvents(int events) {
      if (events < 1 || events > 40_000) {
        throw new IllegalArgumentException(
            "maxHistoryEvents is " + events + "; it must be from 1 to 40000");
      }
      maxHistoryEvents = events;
      return this;
    }

    /** Changes Temporal's own settings for the connection, as for TLS or an API key. */
    @SuppressWarnings("exports") // Temporal is no module.
    public Builder connection(Consumer<WorkflowServiceStubsOptions.Builder> settings) {
      connection = requireNonNull(settings, "settings");
      return this;
    }

    /**
     * Blocks until Temporal, the journal and the remote have answered: 5, 10 and 15 seconds at
     * most.
     *
     * @throws MusterException naming Temporal, the journal, the project or the remote, whichever
     *     cannot be used
     */
    public Fleet connect() {
      return new Fleet(
          new FleetProcess(
              new FleetSettings(address, namespace, queue, remote, maxHistoryEvents, connection),
              journal,
              muster));
    }
  }
}
