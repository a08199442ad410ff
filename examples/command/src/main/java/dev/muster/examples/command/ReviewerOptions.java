package dev.muster.examples.command;

import dev.muster.acp.AcpAgent;
import dev.muster.review.Reviewer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The options that say who is on the panel. */
final class ReviewerOptions {
  /** Before an equals sign, a slash or a quote shows that a command line has begun. */
  private static final Pattern NAMED = Pattern.compile("([^=/\\\\'\"]+)=(.*)", Pattern.DOTALL);

  @Option(
      names = "--reviewer",
      order = 1,
      paramLabel = "NAME=CMD",
      description =
          "A reviewer and its agent: claude, codex, copilot, gemini, opencode, qwen, or any ACP agent's command. Repeatable.")
  List<String> reviewers = new ArrayList<>();

  @Option(
      names = "--model",
      order = 2,
      paramLabel = "NAME=MODEL",
      description = "A reviewer's model. Repeatable. Default: the agent's choice.")
  List<String> models = new ArrayList<>();

  @Option(
      names = "--serial",
      order = 3,
      paramLabel = "NAME",
      description =
          "Have this reviewer take turns with the others so named, as for a shared rate limit. Repeatable.")
  List<String> serial = new ArrayList<>();

  @Option(
      names = "--no-tools",
      order = 4,
      paramLabel = "NAME",
      description = "Give this reviewer the hunks in its prompt, and no tools. Repeatable.")
  List<String> toolless = new ArrayList<>();

  private final List<Map.Entry<String, Reviewer.Builder>> panel = new ArrayList<>();

  List<Reviewer> reviewers() {
    if (reviewers.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no reviewer; name one, such as --reviewer security=claude");
    }
    for (String given : reviewers) {
      Map.Entry<String, String> pair = pair("--reviewer", "NAME=CMD", given);
      panel.add(
          Map.entry(
              pair.getKey(),
              Reviewer.builder(pair.getKey(), AcpAgent.commandLine(pair.getValue()))));
    }
    for (String given : models) {
      Map.Entry<String, String> pair = pair("--model", "NAME=MODEL", given);
      named("--model", pair.getKey()).model(pair.getValue());
    }
    serial.forEach(name -> named("--serial", name).lane("serial"));
    toolless.forEach(name -> named("--no-tools", name).tools(false));
    return panel.stream().map(entry -> entry.getValue().build()).toList();
  }

  private static Map.Entry<String, String> pair(String option, String form, String given) {
    Matcher named = NAMED.matcher(given);
    if (!named.matches() || named.group(2).isBlank()) {
      throw new IllegalArgumentException(
          option + " takes " + form + ", not '" + TerminalText.line(given, 60) + "'");
    }
    return Map.entry(named.group(1).strip(), named.group(2));
  }

  private Reviewer.Builder named(String option, String name) {
    return panel.stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown reviewer '"
                        + TerminalText.line(name, 60)
                        + "' in "
                        + option
                        + "; the panel has: "
                        + String.join(", ", panel.stream().map(Map.Entry::getKey).toList())));
  }
}
