package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Preconditions;
import java.time.Duration;
import java.util.Optional;

/** The bounds on a session's waits and sizes. Immutable. */
public final class SessionLimits {
  private final Duration idle;
  private final Duration patient;
  private final Duration tool;
  private final Duration afterRestart;
  private final Duration permission;
  private final Duration open;
  private final Duration cancelGrace;
  private final Duration hook;
  private final Duration turnTime;
  private final int turnSize;
  private final int queue;
  private final int loopRounds;
  private final int retries;
  private final Duration backoff;
  private final int compactAfter;
  private final Duration summary;

  private SessionLimits(Builder builder) {
    idle = builder.idle.orElse(Duration.ofMinutes(2));
    patient = builder.patient.or(() -> builder.idle).orElse(Duration.ofMinutes(10));
    tool = builder.tool;
    afterRestart = builder.afterRestart;
    permission = builder.permission;
    open = builder.open;
    cancelGrace = builder.cancelGrace;
    hook = builder.hook;
    turnTime = builder.turnTime;
    turnSize = builder.turnSize;
    queue = builder.queue;
    loopRounds = builder.loopRounds;
    retries = builder.retries;
    backoff = builder.backoff;
    compactAfter = builder.compactAfter;
    summary = builder.summary;
  }

  public static SessionLimits defaults() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** How long a turn in this tier may be silent; empty while the clock is stopped. */
  public Optional<Duration> silence(Watchdog.Tier tier) {
    return switch (tier) {
      case AWAITING_PERMISSION -> Optional.empty();
      case RESTARTED -> Optional.of(afterRestart);
      case TOOL -> Optional.of(tool);
      case PATIENT -> Optional.of(patient);
      case IDLE -> Optional.of(idle);
    };
  }

  public Duration permission() {
    return permission;
  }

  public Duration open() {
    return open;
  }

  public Duration cancelGrace() {
    return cancelGrace;
  }

  public Duration hook() {
    return hook;
  }

  public Duration turnTime() {
    return turnTime;
  }

  public int turnSize() {
    return turnSize;
  }

  public int queue() {
    return queue;
  }

  public int loopRounds() {
    return loopRounds;
  }

  public int retries() {
    return retries;
  }

  public Duration backoff() {
    return backoff;
  }

  public int compactAfter() {
    return compactAfter;
  }

  public Duration summary() {
    return summary;
  }

  /**
   * Builds limits. Each setter throws {@link IllegalArgumentException} for a value out of range.
   */
  public static final class Builder {
    private Optional<Duration> idle = Optional.empty();
    private Optional<Duration> patient = Optional.empty();
    private Duration tool = Duration.ofMinutes(10);
    private Duration afterRestart = Duration.ofSeconds(30);
    private Duration permission = Duration.ofMinutes(5);
    private Duration open = Duration.ofMinutes(2);
    private Duration cancelGrace = Duration.ofSeconds(5);
    private Duration hook = Duration.ofSeconds(30);
    private Duration turnTime = Duration.ofHours(2);
    private int turnSize = 16_000_000;
    private int queue = 32;
    private int loopRounds = 10;
    private int retries = 3;
    private Duration backoff = Duration.ofSeconds(2);
    private int compactAfter = 200_000;
    private Duration summary = Duration.ofMinutes(2);

    private Builder() {}

    /**
     * Silence with no tool running; 120 s by default. It also sets {@link #patient}, unless that is
     * given.
     */
    public Builder idle(Duration limit) {
      idle = Optional.of(Preconditions.timeLimit("the idle limit", limit));
      return this;
    }

    /**
     * In place of {@link #idle} for a team member or a reattached turn; 600 s if neither is given.
     */
    public Builder patient(Duration limit) {
      patient = Optional.of(Preconditions.timeLimit("the patient idle limit", limit));
      return this;
    }

    /** Silence with a tool running; 600 s by default. */
    public Builder tool(Duration limit) {
      tool = Preconditions.timeLimit("the tool limit", limit);
      return this;
    }

    /** The wait for a reattached turn's first event; 30 s by default. */
    public Builder afterRestart(Duration limit) {
      afterRestart = Preconditions.timeLimit("the limit after a restart", limit);
      return this;
    }

    /** The wait for an answer to a permission request, which is then denied; 5 min by default. */
    public Builder permission(Duration limit) {
      permission = Preconditions.timeLimit("the permission limit", limit);
      return this;
    }

    /** The wait for the agent to open a session; 2 min by default. */
    public Builder open(Duration limit) {
      open = Preconditions.timeLimit("the open limit", limit);
      return this;
    }

    /** The wait for a cancelled agent to stop, before it is ended; 5 s by default. */
    public Builder cancelGrace(Duration limit) {
      cancelGrace = Preconditions.timeLimit("the cancel grace", limit);
      return this;
    }

    /** The wait for each call to a turn hook; 30 s by default. */
    public Builder hook(Duration limit) {
      hook = Preconditions.timeLimit("the hook limit", limit);
      return this;
    }

    /** A turn's whole time, less any that the computer slept; 2 h by default. */
    public Builder turnTime(Duration limit) {
      turnTime = Preconditions.timeLimit("the turn time limit", limit);
      return this;
    }

    /** A turn's text, reasoning and tool traffic, in characters; 16,000,000 by default. */
    public Builder turnSize(int characters) {
      turnSize = Preconditions.atLeast(1, "the turn size limit", characters);
      return this;
    }

    /** How many prompts may wait behind the running turn; 32 by default. */
    public Builder queue(int prompts) {
      queue = Preconditions.atLeast(0, "the queue limit", prompts);
      return this;
    }

    /**
     * How often in a row a round of up to four tool calls may give the same results before the turn
     * ends as looping, from 4 to 100; 10 by default. A warning comes at half of that.
     */
    public Builder loopRounds(int rounds) {
      loopRounds = Preconditions.between(4, RepeatedCalls.MAX_ROUNDS, "the loop limit", rounds);
      return this;
    }

    /**
     * How often a turn is tried again after a passing failure, from 0 to 10, and the first wait,
     * which then doubles; 3 times and 2 s by default.
     */
    public Builder retries(int times, Duration firstWait) {
      retries = Preconditions.between(0, 10, "the retry limit", times);
      backoff = Preconditions.timeLimit("the wait before a retry", firstWait);
      return this;
    }

    /**
     * With a summariser, the characters of conversation that call for a summary; 200,000 by
     * default.
     */
    public Builder compactAfter(int characters) {
      compactAfter = Preconditions.atLeast(1, "the size to compact after", characters);
      return this;
    }

    /** The wait for a summary; 2 min by default. */
    public Builder summary(Duration limit) {
      summary = Preconditions.timeLimit("the summary limit", limit);
      return this;
    }

    public SessionLimits build() {
      return new SessionLimits(this);
    }
  }
}
