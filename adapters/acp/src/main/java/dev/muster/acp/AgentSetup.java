package dev.muster.acp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.json.internal.Json;
import dev.muster.core.permission.domain.PermissionPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How one session's agent is started and set, for a {@linkplain AgentProfile.Builder#setup profile}
 * to fit to the session's policy. Valid only during that step.
 */
public final class AgentSetup {
  private final AgentProfile profile;
  private final PermissionPolicy permissions;
  private final ProcessCommand given;
  private final ProcessCommand unwrapped;
  private final List<String> command;
  private final Map<String, String> environment;
  private final List<ProcessCommand.TemporaryFile> files = new ArrayList<>();
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final ObjectNode meta = Json.object();

  private AgentSetup(AgentProfile profile, PermissionPolicy permissions, ProcessCommand given) {
    this.profile = profile;
    this.permissions = permissions;
    this.given = given;
    this.unwrapped = given.withoutEnvArguments();
    this.command = new ArrayList<>(unwrapped.command());
    this.environment = new LinkedHashMap<>(unwrapped.environment());
  }

  static AgentSetup of(AgentProfile profile, AgentContext context, AgentLauncher launcher) {
    ProcessCommand given =
        new ProcessCommand(
            launcher.command(), launcher.environment(context.privateVariables()), List.of());
    AgentSetup setup = new AgentSetup(profile, context.permissions(), given);
    try {
      profile.prepare(setup);
    } catch (IllegalArgumentException e) {
      throw new MusterException("cannot start " + launcher + ": " + e.getMessage(), e);
    }
    return setup;
  }

  /** The program that the host named, past any {@code env} before it. */
  String program() {
    return unwrapped.command().get(0);
  }

  /** The policy that will answer the agent's requests. */
  public PermissionPolicy permissions() {
    return permissions;
  }

  /** The value that the agent would have for a variable, unless that is blank. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** Sets a variable, whatever the host or the command gave it. */
  public AgentSetup env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Keeps a variable from the agent. */
  public AgentSetup removeEnv(String name) {
    environment.remove(name);
    return this;
  }

  /**
   * Merges a JSON object into the one that a variable holds, if any.
   *
   * @throws IllegalArgumentException if either is no JSON object
   */
  public AgentSetup envJson(String name, String json) {
    ObjectNode value = ProtocolJson.settings(variable(name).orElse("{}"), "the variable " + name);
    return env(
        name,
        ProtocolJson.merge(value, ProtocolJson.settings(json, "the addition to " + name))
            .toString());
  }

  /** Sets a variable to the path of a file that lasts as long as the process. */
  public AgentSetup envFile(String name, String extension, String content) {
    files.add(new ProcessCommand.TemporaryFile(name, true, extension, content));
    return this;
  }

  /** Adds a word to the end of the command. */
  public AgentSetup argument(String word) {
    command.add(word);
    return this;
  }

  /** Adds an option to the command, with the path of a file that lasts as long as the process. */
  public AgentSetup argumentFile(String option, String extension, String content) {
    files.add(new ProcessCommand.TemporaryFile(option, false, extension, content));
    return this;
  }

  /** Leaves out each of the command's arguments that matches. */
  public AgentSetup removeArguments(Pattern wholeWord) {
    command.subList(1, command.size()).removeIf(wholeWord.asMatchPredicate());
    return this;
  }

  /**
   * Merges a JSON object into the {@code _meta} of the request that makes or resumes the session.
   *
   * @throws IllegalArgumentException if it is no JSON object
   */
  public AgentSetup meta(String json) {
    ProtocolJson.merge(meta, ProtocolJson.settings(json, "the session's _meta"));
    return this;
  }

  /**
   * Puts the session in this mode, and back in it if the agent leaves it. An agent that lacks it
   * fails to open.
   *
   * @param tolerated other modes in which it still asks, and which it may enter by itself. Any
   *     further one is listed as {@linkplain AgentSetting.Choice#bypassesPolicy bypassing the
   *     policy}.
   */
  public AgentSetup mode(String id, String... tolerated) {
    return set(Setting.MODE, id, tolerated, true);
  }

  /**
   * As {@link #mode}, for any of the session's config options, but only if the agent has that
   * option. The id {@code mode} stands for the mode.
   */
  public AgentSetup option(String id, String value, String... tolerated) {
    return set(id, value, tolerated, false);
  }

  private AgentSetup set(String id, String value, String[] tolerated, boolean required) {
    settings.put(id, new Setting(id, value, Stream.of(tolerated).toList(), required));
    return this;
  }

  AgentProfile profile() {
    return profile;
  }

  /** The process to start: just as the host gave it, unless the profile changed something. */
  ProcessCommand processCommand() {
    ProcessCommand prepared = new ProcessCommand(command, environment, files);
    return prepared.equals(unwrapped) ? given : prepared;
  }

  Map<String, String> environment() {
    return environment;
  }

  ObjectNode sessionMeta() {
    return meta;
  }

  List<Setting> settings() {
    return List.copyOf(settings.values());
  }

  /** A value that the session must have. */
  record Setting(String id, String value, List<String> tolerated, boolean required) {
    static final String MODE = "mode";

    boolean allows(String other) {
      return value.equals(other) || tolerated.contains(other);
    }
  }
}
