package dev.muster.acp;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Recognises the agents that have a profile, by the names of their programs and packages. */
enum KnownAgent {
  CLAUDE("claude-(agent|code)-acp", "@agentclientprotocol/claude-agent-acp"),
  CODEX("codex-acp", "@agentclientprotocol/codex-acp"),
  GEMINI("gemini(-cli)?", "@google/gemini-cli"),
  OPENCODE("opencode(-ai)?", "opencode-ai"),
  QWEN("qwen(-code)?", "@qwen-code/qwen-code"),
  COPILOT("(github-)?copilot(-cli)?", "@github/copilot");

  private final String names;
  private final String npmPackage;

  KnownAgent(String names, String npmPackage) {
    this.names = names;
    this.npmPackage = npmPackage;
  }

  /** Reads on from the message that its program is missing. */
  String howToInstall() {
    return " (npm install -g " + npmPackage + ")";
  }

  AgentProfile profile() {
    return switch (this) {
      case CLAUDE -> KnownProfiles.claude();
      case CODEX -> KnownProfiles.codex();
      case GEMINI -> KnownProfiles.gemini();
      case OPENCODE -> KnownProfiles.opencode();
      case QWEN -> KnownProfiles.qwen();
      case COPILOT -> KnownProfiles.copilot();
    };
  }

  /** The agent that one word, such as {@code claude}, stands for. */
  static Optional<KnownAgent> withShortName(String word) {
    return Stream.of(values()).filter(agent -> agent.name().equalsIgnoreCase(word)).findFirst();
  }

  /** The agent that calls itself this in its answer to {@code initialize}. */
  static Optional<KnownAgent> withAgentName(String name) {
    return named(name.replace(' ', '-'));
  }

  /** The first agent that a word of the command names. A launcher may come before it. */
  static Optional<KnownAgent> startedBy(List<String> command) {
    for (int at = 0; at < command.size(); at++) {
      String word = command.get(at);
      boolean isValue =
          word.matches("(?s)[\\w-]+=.*")
              || (at > 0 && command.get(at - 1).matches("-m|--(?!yes$|bun$)[\\w-]+"));
      Optional<KnownAgent> agent = isValue ? Optional.empty() : named(word);
      if (agent.isPresent()) {
        return agent;
      }
    }
    return Optional.empty();
  }

  /** By a program's path, a package with its scope and version, or a file in that package. */
  private static Optional<KnownAgent> named(String word) {
    String path = word.toLowerCase(Locale.ROOT).replace('\\', '/');
    return Stream.of(values())
        .filter(
            agent ->
                path.matches("(.*/)?" + agent.names + "(@[^/]*|\\.(exe|cmd|js))?")
                    || path.matches("(.*/)?node_modules/(@[^/]+/)?" + agent.names + "/.*"))
        .findFirst();
  }
}
