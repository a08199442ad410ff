package dev.muster.acp;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.process.internal.Programs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A coding agent that speaks version 1 of the Agent Client Protocol over its standard streams.
 * Immutable and safe to share.
 *
 * <p>Each session is one child process, started in the session's folder, and four daemon threads:
 * one for each of its three streams and one that watches it. Closing the session ends them all, and
 * every process that the agent started.
 *
 * <p>An agent that has an {@link AgentProfile} is recognised by its command, or by the name that it
 * gives itself, and is made to ask before it edits or runs anything.
 */
public final class AcpAgent implements Agent {
  private final AgentLauncher launcher;

  private AcpAgent(AgentLauncher launcher) {
    this.launcher = launcher;
  }

  /** Claude Code, as {@code claude-agent-acp}, with the default options. */
  public static AcpAgent claude() {
    return of(AgentProfile.claude());
  }

  /** Codex, as {@code codex-acp}, with the default options. */
  public static AcpAgent codex() {
    return of(AgentProfile.codex());
  }

  /** Gemini CLI, as {@code gemini --acp}, with the default options. */
  public static AcpAgent gemini() {
    return of(AgentProfile.gemini());
  }

  /** opencode, as {@code opencode acp}, with the default options. */
  public static AcpAgent opencode() {
    return of(AgentProfile.opencode());
  }

  /** Qwen Code, as {@code qwen --acp}, with the default options. */
  public static AcpAgent qwen() {
    return of(AgentProfile.qwen());
  }

  /** GitHub Copilot CLI, as {@code copilot --acp}, with the default options. */
  public static AcpAgent copilot() {
    return of(AgentProfile.copilot());
  }

  /** The agent that a profile's own command starts, with that profile and the default options. */
  public static AcpAgent of(AgentProfile profile) {
    return builder(profile.command()).profile(profile).build();
  }

  /** The agent that this program and its arguments start, with the default options. */
  public static AcpAgent command(String program, String... arguments) {
    return command(Stream.concat(Stream.of(program), Stream.of(arguments)).toList());
  }

  /**
   * The agent that these words start, with the default options.
   *
   * @throws IllegalArgumentException if they name no program
   */
  public static AcpAgent command(List<String> command) {
    return builder(command).build();
  }

  /**
   * The agent that a command line starts. The line is split into words by a POSIX shell's rules for
   * quotes and backslashes, but no shell runs it: nothing is expanded, piped or redirected. On
   * Windows a backslash escapes only a double quote.
   *
   * <p>One of the words {@code claude}, {@code codex}, {@code gemini}, {@code opencode}, {@code
   * qwen} and {@code copilot}, by itself, stands for that agent's whole command.
   *
   * @throws IllegalArgumentException if the line is empty or its quotes are unbalanced
   */
  public static AcpAgent commandLine(String line) {
    return KnownAgent.withShortName(line.strip())
        .map(known -> of(known.profile()))
        .orElseGet(() -> command(CommandWords.split(line, Programs.onWindows())));
  }

  /**
   * Options for the agent that these words start. The program is looked for as a shell would, on
   * the agent's {@code PATH}, or on the host's if the agent has none.
   *
   * @throws IllegalArgumentException if the words name no program
   */
  public static Builder builder(List<String> command) {
    return new Builder(CommandWords.command(command, "the agent's command"));
  }

  /** A builder that starts from this agent's command and options. */
  public Builder toBuilder() {
    return new Builder(launcher);
  }

  @Override
  public AgentSession open(AgentContext context) {
    requireNonNull(context, "context");
    return AcpSession.open(
        launcher,
        context,
        (processCommand, listener) ->
            new AgentProcess(launcher, processCommand, context, listener));
  }

  /**
   * Checks that the agent's program, and that of each local MCP server, can be found.
   *
   * @throws MusterException naming the program that is missing
   */
  @Override
  public void check() {
    launcher.findAgent();
    launcher.mcpServers().forEach(server -> server.check(launcher));
  }

  /** Starts a process of its own, since only the handshake shows a missing sign-in or mode. */
  @Override
  public CompletionStage<Void> tryOpening(AgentContext context) {
    AgentSession session = open(context);
    CompletionStage<AgentSession.Ready> ready = session.ready();
    return ready
        .handle((opened, failure) -> session)
        .thenComposeAsync(AgentSession::close, context.scheduler())
        .thenCompose(closed -> ready.thenRun(() -> {}));
  }

  /** Names the program only, since arguments and variables may hold secrets. */
  @Override
  public String toString() {
    return "AcpAgent[" + launcher + "]";
  }

  /** Which way a line of the protocol went. */
  public enum Direction {
    /** From us to the agent. */
    SENT,
    /** From the agent to us. */
    RECEIVED
  }

  /** Collects an agent's options. Not safe for use by several threads. */
  public static final class Builder {
    private final List<String> command;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private final List<McpServer> mcpServers = new ArrayList<>();
    private Optional<AgentProfile> profile = Optional.empty();
    private boolean inheritEnvironment = true;
    private Duration handshakeTimeout = Duration.ofSeconds(60);
    private Duration closeGrace = Duration.ofSeconds(2);
    private Optional<BiConsumer<Direction, String>> wireTap = Optional.empty();

    private Builder(List<String> command) {
      this.command = command;
    }

    private Builder(AgentLauncher launcher) {
      this(launcher.command());
      profile = launcher.profile();
      variables.putAll(launcher.variables());
      mcpServers.addAll(launcher.mcpServers());
      inheritEnvironment = launcher.inheritEnvironment();
      handshakeTimeout = launcher.handshakeTimeout();
      closeGrace = launcher.closeGrace();
      wireTap = launcher.wireTap();
    }

    /** Uses this profile, whatever the agent is. By default a known agent gets its own. */
    public Builder profile(AgentProfile profile) {
      this.profile = Optional.of(profile);
      return this;
    }

    /** Sets a variable for the agent. Its value is masked in failure messages. */
    public Builder env(String name, String value) {
      if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
        throw new IllegalArgumentException(
            "a variable's name cannot be empty or hold = or NUL; give the value separately");
      }
      if (value.contains("\0")) {
        throw new IllegalArgumentException("the value of " + name + " holds a NUL; remove it");
      }
      variables.put(name, value);
      return this;
    }

    /** Sets each of these variables, as {@link #env(String, String)} does. */
    public Builder env(Map<String, String> variables) {
      variables.forEach(this::env);
      return this;
    }

    /**
     * Whether the agent also gets the host's variables, less those that point git at a repository.
     * By default it does. If not, its environment is built from nothing.
     */
    public Builder inheritEnvironment(boolean inherit) {
      inheritEnvironment = inherit;
      return this;
    }

    /**
     * Offers the agent an MCP server, in every session that may use tools.
     *
     * @throws IllegalArgumentException if another has the same name
     */
    public Builder mcpServer(McpServer server) {
      if (mcpServers.stream().anyMatch(other -> other.name().equals(server.name()))) {
        throw new IllegalArgumentException(
            "two MCP servers are named " + server.name() + "; rename one");
      }
      mcpServers.add(server);
      return this;
    }

    /**
     * How long each new process may take to open its session; by default 60 seconds. One that is
     * late in resuming is replaced by a fresh one. The session's own limit on opening bounds both
     * together.
     */
    public Builder handshakeTimeout(Duration limit) {
      if (limit.isNegative() || limit.isZero()) {
        throw new IllegalArgumentException(
            "the handshake timeout is " + limit + "; make it more than zero");
      }
      handshakeTimeout = limit;
      return this;
    }

    /**
     * How long the agent has to exit by itself once its input is closed, before its process tree is
     * ended. The default is 2 seconds.
     */
    public Builder closeGrace(Duration grace) {
      if (grace.isNegative() || grace.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "the close grace is " + grace + "; make it between zero and an hour");
      }
      closeGrace = grace;
      return this;
    }

    /**
     * Shows the tap each line of every session, unmasked and without its line break. It is called
     * on the threads that read and write, so it must be thread-safe and quick. What it throws is
     * logged and ignored.
     */
    public Builder wireTap(BiConsumer<Direction, String> tap) {
      wireTap = Optional.of(tap);
      return this;
    }

    public AcpAgent build() {
      return new AcpAgent(
          new AgentLauncher(
              command,
              profile,
              Map.copyOf(variables),
              inheritEnvironment,
              List.copyOf(mcpServers),
              handshakeTimeout,
              closeGrace,
              wireTap));
    }
  }
}
