package dev.muster.acp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * What the protocol does not tell about one agent: how it is made to ask before it acts, how it
 * reports errors and usage, and how it signs in. Immutable and safe to share.
 *
 * <p>An {@link AcpAgent} finds the profile of a known agent by itself. Extend one with {@link
 * #toBuilder}, or write one with {@link #builder}, and give it to {@link AcpAgent#of} or {@link
 * AcpAgent.Builder#profile}.
 */
public final class AgentProfile {
  private final String name;
  private final List<String> command;
  private final Consumer<AgentSetup> setup;
  private final Optional<Pattern> errorText;
  private final Optional<Pattern> noticeText;
  private final boolean stopsAtDenial;
  private final boolean runningTokenTotal;
  private final boolean takesPromptInTurn;
  private final boolean forgetsCancelledTurn;
  private final List<Key> keys;
  private final List<SignInNeeded.Method> signInMethods;

  private AgentProfile(Builder builder) {
    name = builder.name;
    command = builder.command;
    setup = builder.setup;
    errorText = builder.errorText;
    noticeText = builder.noticeText;
    stopsAtDenial = builder.stopsAtDenial;
    runningTokenTotal = builder.runningTokenTotal;
    takesPromptInTurn = builder.takesPromptInTurn;
    forgetsCancelledTurn = builder.forgetsCancelledTurn;
    keys = List.copyOf(builder.keys);
    signInMethods = List.copyOf(builder.signInMethods);
  }

  /** Claude Code, through {@code claude-agent-acp}. */
  public static AgentProfile claude() {
    return KnownProfiles.claude();
  }

  /** Codex, through {@code codex-acp}. */
  public static AgentProfile codex() {
    return KnownProfiles.codex();
  }

  /** Gemini CLI. */
  public static AgentProfile gemini() {
    return KnownProfiles.gemini();
  }

  /** opencode. */
  public static AgentProfile opencode() {
    return KnownProfiles.opencode();
  }

  /** Qwen Code. */
  public static AgentProfile qwen() {
    return KnownProfiles.qwen();
  }

  /** GitHub Copilot CLI. */
  public static AgentProfile copilot() {
    return KnownProfiles.copilot();
  }

  /**
   * A profile that as yet expects nothing but the protocol.
   *
   * @param name what messages call the agent
   * @param command the words that usually start it
   * @throws IllegalArgumentException if the words name no program
   */
  public static Builder builder(String name, List<String> command) {
    return new Builder(
        requireNonNull(name, "name"), CommandWords.command(command, "the agent's command"));
  }

  /** A builder that starts from all of this profile. */
  public Builder toBuilder() {
    Builder builder = new Builder(name, command);
    builder.setup = setup;
    builder.errorText = errorText;
    builder.noticeText = noticeText;
    builder.stopsAtDenial = stopsAtDenial;
    builder.runningTokenTotal = runningTokenTotal;
    builder.takesPromptInTurn = takesPromptInTurn;
    builder.forgetsCancelledTurn = forgetsCancelledTurn;
    builder.keys.addAll(keys);
    builder.signInMethods.addAll(signInMethods);
    return builder;
  }

  /** What messages call the agent. */
  public String name() {
    return name;
  }

  /** The words that usually start it. */
  public List<String> command() {
    return command;
  }

  void prepare(AgentSetup session) {
    setup.accept(session);
  }

  boolean isError(String chunk) {
    return errorText.filter(pattern -> pattern.matcher(chunk).matches()).isPresent();
  }

  boolean isNotice(String chunk) {
    return noticeText.filter(pattern -> pattern.matcher(chunk).matches()).isPresent();
  }

  boolean stopsAtDenial() {
    return stopsAtDenial;
  }

  boolean runningTokenTotal() {
    return runningTokenTotal;
  }

  boolean takesPromptInTurn() {
    return takesPromptInTurn;
  }

  boolean forgetsCancelledTurn() {
    return forgetsCancelledTurn;
  }

  List<Key> keys() {
    return keys;
  }

  List<SignInNeeded.Method> signInMethods() {
    return signInMethods;
  }

  @Override
  public String toString() {
    return "AgentProfile[" + name + "]";
  }

  /** A sign-in method that needs only this variable. */
  record Key(String methodId, String variable) {}

  /** Collects a profile. Not safe for use by several threads. */
  public static final class Builder {
    private final String name;
    private final List<String> command;
    private final List<Key> keys = new ArrayList<>();
    private final List<SignInNeeded.Method> signInMethods = new ArrayList<>();
    private Consumer<AgentSetup> setup = session -> {};
    private Optional<Pattern> errorText = Optional.empty();
    private Optional<Pattern> noticeText = Optional.empty();
    private boolean stopsAtDenial;
    private boolean runningTokenTotal;
    private boolean takesPromptInTurn;
    private boolean forgetsCancelledTurn;

    private Builder(String name, List<String> command) {
      this.name = name;
      this.command = command;
    }

    /**
     * Adds a step that prepares each session for its policy. Steps run in order before the process
     * starts, and must not block. If one throws, the session fails to open.
     */
    public Builder setup(Consumer<AgentSetup> step) {
      setup = setup.andThen(step);
      return this;
    }

    /**
     * The agent reports an error as a last chunk of text that matches this, with no message id. The
     * turn then fails, unless that is all its output and its tokens show that the model answered.
     */
    public Builder errorText(Pattern wholeChunk) {
      errorText = Optional.of(wholeChunk);
      return this;
    }

    /**
     * A chunk of text that matches this, with no message id, is from the program and not the model.
     * It is shown as reasoning, and is the answer only if there is no other.
     */
    public Builder noticeText(Pattern wholeChunk) {
      noticeText = Optional.of(wholeChunk);
      return this;
    }

    /** Whether the agent gives a turn up at a denial, yet reports a normal end. By default, no. */
    public Builder stopsAtDenial(boolean stops) {
      stopsAtDenial = stops;
      return this;
    }

    /** Whether a turn's tokens include those of the process's earlier turns. By default, no. */
    public Builder runningTokenTotal(boolean running) {
      runningTokenTotal = running;
      return this;
    }

    /**
     * Whether a prompt that is sent during a turn joins that turn, so that the agent can be told a
     * notice without being stopped. By default, no.
     */
    public Builder takesPromptInTurn(boolean takes) {
      takesPromptInTurn = takes;
      return this;
    }

    /**
     * Whether the agent forgets a turn that is cancelled, with its prompt. It is then never
     * cancelled to be told a notice. By default, no.
     */
    public Builder forgetsCancelledTurn(boolean forgets) {
      forgetsCancelledTurn = forgets;
      return this;
    }

    /** If the agent wants a sign-in and has this variable, it is told to use this method. */
    public Builder signInWithKey(String methodId, String variable) {
      keys.add(new Key(requireNonNull(methodId, "methodId"), requireNonNull(variable, "variable")));
      return this;
    }

    /** A way for a person to sign in, to be listed if the agent itself lists none. */
    public Builder signInMethod(SignInNeeded.Method method) {
      signInMethods.add(requireNonNull(method, "method"));
      return this;
    }

    public AgentProfile build() {
      return new AgentProfile(this);
    }
  }
}
