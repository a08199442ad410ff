package dev.muster.temporal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunSpec;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a worker takes on. Nothing in a run can name a program that these do not. Immutable. */
public final class WorkOptions {
  private final int slots;
  private final Duration lostAfter;
  private final Predicate<String> commands;
  private final BiConsumer<RunSpec, RunOptions.Builder> runs;

  private WorkOptions(Builder builder) {
    slots = builder.slots;
    lostAfter = builder.lostAfter;
    commands = builder.commands;
    runs = builder.runs;
  }

  public static Builder builder() {
    return new Builder();
  }

  int slots() {
    return slots;
  }

  /** A worker is lost after one missed heartbeat and two missed calls. */
  Duration silenceLimit() {
    return lostAfter.dividedBy(3);
  }

  void configure(RunSpec spec, RunOptions.Builder options) {
    Stream.concat(spec.setup().stream(), spec.gates().stream().filter(RunSpec.Check::shell))
        .filter(command -> !commands.test(command.name()))
        .findFirst()
        .ifPresent(
            command -> {
              throw new MusterException(
                  "the worker does not allow the command '"
                      + command.label()
                      + "'; start it with that command allowed");
            });
    runs.accept(spec, options);
  }

  /** Builds options. Not thread-safe. */
  public static final class Builder {
    private int slots = 4;
    private Duration lostAfter = Duration.ofSeconds(30);
    private Predicate<String> commands = command -> false;
    private BiConsumer<RunSpec, RunOptions.Builder> runs = (spec, options) -> {};

    private Builder() {}

    /** How many runs the worker holds at once, paused ones too. From 1 to 1,000; by default 4. */
    public Builder slots(int runs) {
      if (runs < 1 || runs > 1000) {
        throw new IllegalArgumentException(
            "a worker cannot have " + runs + " slots; give 1 to 1000");
      }
      slots = runs;
      return this;
    }

    /**
     * About how long the worker may be silent before its runs move. From 3 seconds to an hour; by
     * default 30 seconds.
     */
    public Builder lostAfter(Duration silence) {
      if (silence.compareTo(Duration.ofSeconds(3)) < 0
          || silence.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "the time after which a worker counts as lost must be from 3 seconds to an hour");
      }
      lostAfter = silence;
      return this;
    }

    /**
     * Which setup and gate commands a run may bring; by default none. They run in a shell on this
     * machine. A run with any other fails before anything is started.
     */
    public Builder allowCommands(Predicate<String> allowed) {
      commands = requireNonNull(allowed, "allowed");
      return this;
    }

    /**
     * Gives each run its members' agents, its session limits and the host's gates, as for {@code
     * Muster.resume}; or throws, to refuse it. By default every member has the agent of Muster's
     * builder. It is called on any thread, each time that a run comes to this worker.
     */
    public Builder runOptions(BiConsumer<RunSpec, RunOptions.Builder> configure) {
      runs = requireNonNull(configure, "configure");
      return this;
    }

    public WorkOptions build() {
      return new WorkOptions(this);
    }
  }
}
