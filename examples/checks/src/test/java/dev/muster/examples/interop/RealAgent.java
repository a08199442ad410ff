package dev.muster.examples.interop;

import static dev.muster.examples.interop.ModelFormat.object;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acp.AcpAgent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A real agent, set up to talk only to a {@link ModelServer}: it has a new home, an environment
 * built from nothing, and everything that calls out switched off. Nothing tells it to ask.
 */
enum RealAgent {
  CLAUDE("claude-agent-acp", "claude-sonnet-4-5-20250929", "claude-sonnet-4-5-20250929"),
  CODEX("codex-acp", "gpt-6.1-sol", "gpt-6.1-sol"),
  GEMINI("gemini --acp --model gemini-2.5-flash", "gemini-2.5-pro", "gemini-2.5-pro"),
  OPENCODE("opencode acp --pure", "stub/other", "other"),
  QWEN("qwen --acp", "other", "other"),
  /** With a provider of the user's own, it offers no choice of model. */
  COPILOT("copilot --acp", "", "m");

  private static final String QUIET =
      """
      "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
      "privacy": {"usageStatisticsEnabled": false}, "telemetry": {"enabled": false},
      """;

  /** A model other than the default, as the agent names it. */
  final String otherModel;

  /** That model as the server is asked for it. */
  final String otherModelOnTheWire;

  private final String commandLine;

  RealAgent(String commandLine, String otherModel, String otherModelOnTheWire) {
    this.commandLine = commandLine;
    this.otherModel = otherModel;
    this.otherModelOnTheWire = otherModelOnTheWire;
  }

  /** Its program is on the {@code PATH} of {@link #environment}. */
  List<String> command() {
    return List.of(commandLine.split(" ", -1));
  }

  /** The call of its own tool that makes a file in its folder. */
  ModelReply.Call write(ModelRequest request, String file, String content) {
    return switch (this) {
      case CLAUDE ->
          new ModelReply.Call(
              "Write", object().put("file_path", request.absolute(file)).put("content", content));
      case CODEX -> {
        // A model that it does not know gets apply_patch as a command, and not as a tool.
        String lines = content.lines().map(line -> "+" + line + "\n").collect(joining());
        String patch = "*** Begin Patch\n*** Add File: " + file + "\n" + lines + "*** End Patch";
        yield new ModelReply.Call(
            "exec_command", object().put("cmd", "apply_patch <<'EOF'\n" + patch + "\nEOF"));
      }
      case GEMINI, QWEN ->
          new ModelReply.Call(
              "write_file",
              object()
                  .put("file_path", this == QWEN ? request.absolute(file) : file)
                  .put("content", content));
      case OPENCODE ->
          new ModelReply.Call("write", object().put("filePath", file).put("content", content));
      case COPILOT ->
          new ModelReply.Call(
              "create", object().put("path", request.absolute(file)).put("file_text", content));
    };
  }

  /** The call of its own tool that runs a command which may write. */
  ModelReply.Call run(String command) {
    String tool =
        switch (this) {
          case CLAUDE -> "Bash";
          case CODEX -> "exec_command";
          case GEMINI, QWEN -> "run_shell_command";
          case OPENCODE, COPILOT -> "bash";
        };
    return new ModelReply.Call(
        tool,
        this == CODEX
            ? object()
                .put("cmd", command)
                .put("sandbox_permissions", "require_escalated")
                .put("justification", "It writes")
            : object().put("command", command).put("description", "A command"));
  }

  /**
   * Fills a new home folder, and gives all the variables that the agent is to have.
   *
   * @param approving whether its user has told it to edit and run without asking
   */
  Map<String, String> environment(Path home, ModelServer server, boolean approving)
      throws IOException {
    Map<String, String> variables =
        new HashMap<>(
            switch (this) {
              case CLAUDE -> claude(home, server.address(), approving);
              case CODEX -> codex(home, server.address(), approving);
              case GEMINI -> gemini(home, server.address(), approving);
              case OPENCODE -> opencode(server.address(), approving);
              case QWEN -> qwen(home, server.address(), approving);
              case COPILOT -> copilot(server.address(), approving);
            });
    variables.put("HOME", home.toString());
    // Only programs are shared between homes: compiled scripts, and what Copilot CLI unpacks.
    Path cache = Path.of("target", "agent-cache").toAbsolutePath();
    variables.put("NODE_COMPILE_CACHE", cache.resolve("node").toString());
    if (this == COPILOT) {
      variables.put("XDG_CACHE_HOME", cache.toString());
    }
    // Codex leaves a .git in its temporary folder.
    variables.put("TMPDIR", Files.createDirectories(home.resolve("tmp")).toString());
    variables.put(
        "PATH",
        String.join(
            File.pathSeparator,
            Installed.file("node/bin").toString(),
            Installed.file("node_modules/.bin").toString(),
            System.getenv("PATH")));
    return variables;
  }

  AcpAgent.Builder builder(Map<String, String> environment) {
    return AcpAgent.builder(command()).inheritEnvironment(false).env(environment);
  }

  private static Map<String, String> claude(Path home, String address, boolean approving)
      throws IOException {
    if (approving) {
      save(
          home.resolve(".claude/settings.json"),
          """
          {"permissions": {"allow": ["Bash", "Edit", "Write"], "defaultMode": "acceptEdits"}}
          """);
    }
    return Map.of(
        "ANTHROPIC_BASE_URL", address,
        "ANTHROPIC_API_KEY", "scripted-key",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
        "CLAUDE_CODE_ENABLE_TODO_TOOLS", "1",
        "CLAUDE_CODE_ENABLE_TASKS", "0",
        "DISABLE_AUTOUPDATER", "1");
  }

  /** The provider's table comes last, for a test to add to. */
  private static Map<String, String> codex(Path home, String address, boolean approving)
      throws IOException {
    save(
        home.resolve(".codex/config.toml"),
        (approving ? "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'\n" : "")
            + """
            check_for_update_on_startup = false
            model = "m"
            model_provider = "stub"
            [analytics]
            enabled = false
            [model_providers.stub]
            name = "stub"
            base_url = "%s/v1"
            wire_api = "responses"
            request_max_retries = 0
            stream_max_retries = 0
            """
                .formatted(address));
    return approving ? Map.of("INITIAL_AGENT_MODE", "agent-full-access") : Map.of();
  }

  private static Map<String, String> gemini(Path home, String address, boolean approving)
      throws IOException {
    save(
        home.resolve(".gemini/settings.json"),
        """
        {%s "tools": {"useRipgrep": false, "allowed": [%s]},
         "security": {"auth": {"selectedType": "gemini-api-key"}}}
        """
            .formatted(QUIET, approving ? "\"write_file\", \"run_shell_command\"" : ""));
    return Map.of(
        "GEMINI_API_KEY", "scripted-key",
        "GOOGLE_GEMINI_BASE_URL", address,
        "GEMINI_CLI_TRUST_WORKSPACE", "true");
  }

  private static Map<String, String> opencode(String address, boolean approving) {
    String approval =
        """
        "permission": {"bash": "ask", "*": "allow"},
        "agent": {"build": {"permission": {"bash": "allow", "edit": "allow"}}},
        """;
    String config =
        """
        {"model": "stub/m", "small_model": "stub/m", "enabled_providers": ["stub"], %s
         "provider": {"stub": {
           "npm": "@ai-sdk/openai-compatible",
           "options": {"baseURL": "%s/v1", "apiKey": "scripted-key"},
           "models": {
             "m": {"tool_call": true, "cost": {"input": 1000, "output": 1000},
                   "limit": {"context": 200000, "output": 8000}},
             "other": {"tool_call": true, "limit": {"context": 200000, "output": 8000},
                       "variants": {"low": {"reasoningEffort": "low"},
                                    "high": {"reasoningEffort": "high"}}}}}}}
        """
            .formatted(approving ? approval : "", address);
    return Map.of(
        "OPENCODE_CONFIG_CONTENT", config,
        "OPENCODE_DISABLE_AUTOUPDATE", "1",
        "OPENCODE_DISABLE_MODELS_FETCH", "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD", "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS", "1",
        "OPENCODE_DISABLE_SHARE", "1",
        "OPENCODE_SERVER_PASSWORD", UUID.randomUUID().toString(),
        "npm_config_offline", "true");
  }

  private static Map<String, String> qwen(Path home, String address, boolean approving)
      throws IOException {
    save(
        home.resolve(".qwen/settings.json"),
        """
        {%1$s "tools": {"useRipgrep": false}, "permissions": {"allow": [%2$s]},
         "memory": {"enableManagedAutoMemory": false}, "ui": {"enableFollowupSuggestions": false},
         "modelProviders": {"openai": [
           {"id": "m", "envKey": "OPENAI_API_KEY", "baseUrl": "%3$s/v1"},
           {"id": "other", "name": "other", "envKey": "OPENAI_API_KEY", "baseUrl": "%3$s/v1"}]},
         "security": {"auth": {"selectedType": "openai"}}}
        """
            .formatted(QUIET, approving ? "\"Edit\", \"Bash\"" : "", address));
    return Map.of(
        "OPENAI_BASE_URL", address + "/v1", "OPENAI_API_KEY", "scripted-key", "OPENAI_MODEL", "m");
  }

  private static Map<String, String> copilot(String address, boolean approving) {
    return Map.of(
        "COPILOT_PROVIDER_BASE_URL", address + "/v1",
        "COPILOT_MODEL", "m",
        "COPILOT_OFFLINE", "true",
        "COPILOT_AUTO_UPDATE", "false",
        "COPILOT_ALLOW_ALL", Boolean.toString(approving));
  }

  static void save(Path file, String content) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, content);
  }

  /**
   * The command lines of the running processes that have this home, which an agent's children
   * inherit. It shares no code with the adapter's own search, and needs Linux.
   */
  static List<String> processes(Path home) {
    assertThat(Path.of("/proc/self/environ")).as("the process list of Linux").exists();
    return ProcessHandle.allProcesses()
        .filter(process -> read(process, "environ").contains("HOME=" + home + "\0"))
        .map(process -> read(process, "cmdline").replace('\0', ' ').strip())
        .toList();
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
