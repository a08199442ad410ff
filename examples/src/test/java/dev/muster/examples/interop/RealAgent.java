package dev.muster.examples.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acp.AcpAgent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A real agent, set up to talk only to a {@link ModelServer}: it has a new home, an environment
 * built from nothing, and everything that calls out switched off. It asks before it edits or runs.
 */
enum RealAgent {
  OPENCODE("stub/other", "other") {
    @Override
    List<String> command() {
      return List.of(Installed.file("opencode").toString(), "acp", "--pure");
    }

    @Override
    Map<String, String> configure(Path home, String address) {
      String config =
          """
          {"model": "stub/m", "small_model": "stub/m", "enabled_providers": ["stub"],
           "permission": {"edit": "ask", "bash": "ask", "webfetch": "deny"},
           "provider": {"stub": {
             "npm": "@ai-sdk/openai-compatible",
             "options": {"baseURL": "%s/v1", "apiKey": "scripted-key"},
             "models": {
               "m": {"tool_call": true, "cost": {"input": 1000, "output": 1000},
                     "limit": {"context": 200000, "output": 8000}},
               "other": {"tool_call": true}}}}}
          """
              .formatted(address);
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
  },

  GEMINI("gemini-2.5-pro", "gemini-2.5-pro") {
    @Override
    List<String> command() {
      Path program = Installed.file("node_modules/.bin/gemini");
      return List.of(program.toString(), "--acp", "--model", "gemini-2.5-flash");
    }

    @Override
    Map<String, String> configure(Path home, String address) throws IOException {
      Files.writeString(
          Files.createDirectories(home.resolve(".gemini")).resolve("settings.json"),
          """
          {"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
           "privacy": {"usageStatisticsEnabled": false},
           "telemetry": {"enabled": false},
           "tools": {"useRipgrep": false},
           "security": {"auth": {"selectedType": "gemini-api-key"}}}
          """);
      return Map.of(
          "GEMINI_API_KEY", "scripted-key",
          "GOOGLE_GEMINI_BASE_URL", address,
          "GEMINI_CLI_TRUST_WORKSPACE", "true");
    }
  };

  /** A model other than the default, as the agent names it. */
  final String otherModel;

  /** That model as the server is asked for it. */
  final String otherModelOnTheWire;

  RealAgent(String otherModel, String otherModelOnTheWire) {
    this.otherModel = otherModel;
    this.otherModelOnTheWire = otherModelOnTheWire;
  }

  abstract List<String> command();

  abstract Map<String, String> configure(Path home, String address) throws IOException;

  /** Fills a new home folder, and gives all the variables that the agent is to have. */
  Map<String, String> environment(Path home, ModelServer server) throws IOException {
    Map<String, String> variables = new HashMap<>(configure(home, server.address()));
    variables.put("HOME", home.toString());
    variables.put("TMPDIR", Files.createDirectories(home.resolve("tmp")).toString());
    variables.put("PATH", System.getenv("PATH"));
    return variables;
  }

  AcpAgent.Builder builder(Path home, ModelServer server) throws IOException {
    return AcpAgent.builder(command()).inheritEnvironment(false).env(environment(home, server));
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
