package dev.muster.acp;

import static dev.muster.core.permission.domain.PermissionPolicy.ASK;
import static dev.muster.core.permission.domain.PermissionPolicy.EDITS;
import static dev.muster.core.permission.domain.PermissionPolicy.NO_EDITS;
import static dev.muster.core.permission.domain.PermissionPolicy.NO_TOOLS;
import static dev.muster.core.permission.domain.PermissionPolicy.READ_ONLY;
import static dev.muster.core.permission.domain.PermissionPolicy.WORKSPACE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What was seen of each agent that the tests run.
 *
 * <p>A mode alone does not make an agent ask, since its user's and its project's settings can
 * approve tools in advance, so most also get rules that outrank those. In Gemini CLI and opencode
 * such a rule outranks the user's own denials too. They get none for what the policy would allow
 * anyway, where asking would only turn a denial into permission, and opencode's repeat the denials
 * that its variables hold.
 */
final class KnownProfiles {
  private KnownProfiles() {}

  static AgentProfile claude() {
    return AgentProfile.builder("Claude Code", List.of("claude-agent-acp"))
        .setup(KnownProfiles::setUpClaude)
        // It lists its own only to a client that can open a terminal.
        .signInMethod(
            new SignInNeeded.Method(
                "claude-login",
                "Log in with Claude",
                "Run `claude-agent-acp --cli auth login`, or set ANTHROPIC_API_KEY",
                Optional.of(List.of("claude-agent-acp", "--cli", "auth", "login"))))
        .build();
  }

  private static void setUpClaude(AgentSetup setup) {
    setup.mode("default", "plan");
    setup.meta(
        """
        {"claudeCode": {"options": {
          "allowDangerouslySkipPermissions": false,
          "settings": {
            "sandbox": {"autoAllowBashIfSandboxed": false},
            "permissions": {"ask": [
              "Edit", "Write", "NotebookEdit", "Bash", "PowerShell", "Monitor", "WebFetch",
              "WebSearch", "EnterWorktree", "CronCreate", "mcp__*"]}}}}}
        """);
    if (setup.permissions() == READ_ONLY || setup.permissions() == NO_TOOLS) {
      // A project's hooks and servers are commands that nobody is asked about.
      setup.meta("{\"claudeCode\": {\"options\": {\"settingSources\": [\"user\"]}}}");
    }
    if (setup.permissions() == NO_TOOLS) {
      setup.meta("{\"claudeCode\": {\"options\": {\"tools\": []}}}");
    }
  }

  static AgentProfile codex() {
    return AgentProfile.builder("Codex", List.of("codex-acp"))
        .setup(KnownProfiles::setUpCodex)
        .noticeText(Pattern.compile("(?s)Warning: .*\n\n"))
        .signInWithKey("api-key", "CODEX_API_KEY")
        .signInWithKey("api-key", "OPENAI_API_KEY")
        .build();
  }

  private static void setUpCodex(AgentSetup setup) {
    // The only mode in which it asks about each edit, and each command that is to write.
    setup.mode("read-only");
    if (setup.permissions() == NO_TOOLS) {
      setup.envJson(
          "CODEX_CONFIG",
          """
          {"web_search": "disabled",
           "features": {"shell_tool": false, "multi_agent": false, "view_image": false}}
          """);
    }
  }

  static AgentProfile gemini() {
    return AgentProfile.builder("Gemini CLI", List.of("gemini", "--acp"))
        .setup(KnownProfiles::setUpGemini)
        .forgetsCancelledTurn(true)
        .signInWithKey("gemini-api-key", "GEMINI_API_KEY")
        .build();
  }

  private static void setUpGemini(AgentSetup setup) {
    PermissionPolicy policy = setup.permissions();
    setup.option("mode", "default", "plan");
    String edits = "['write_file', 'replace']";
    String others = "['run_shell_command', 'web_fetch', 'mcp_*']";
    String rules;
    if (policy == NO_TOOLS) {
      // Denying every tool would send the model an empty list of them.
      rules = rule("'*'", "ask_user", 900) + rule(edits, "deny", 950) + rule(others, "deny", 950);
    } else {
      rules =
          (allowsEdits(policy) ? "" : rule(edits, "ask_user", 900))
              + (allowsCommands(policy) ? "" : rule(others, "ask_user", 900));
    }
    if (!rules.isEmpty()) {
      setup.argumentFile("--admin-policy", "toml", rules);
    }
  }

  private static String rule(String tools, String decision, int priority) {
    return "[[rule]]\ntoolName = "
        + (tools + "\ndecision = '" + decision + "'\npriority = " + priority + "\n");
  }

  static AgentProfile opencode() {
    return AgentProfile.builder("opencode", List.of("opencode", "acp"))
        .setup(KnownProfiles::setUpOpencode)
        .takesPromptInTurn(true)
        .build();
  }

  private static void setUpOpencode(AgentSetup setup) {
    PermissionPolicy policy = setup.permissions();
    String decision = policy == NO_TOOLS ? "deny" : "ask";
    // The last rule that matches wins.
    ObjectNode rules = policy == NO_TOOLS ? Json.object().put("*", "ask") : Json.object();
    if (!allowsEdits(policy)) {
      rules.put("edit", decision);
    }
    if (!allowsCommands(policy)) {
      rules.put("bash", decision).put("webfetch", decision).put("websearch", decision);
    }
    // A subagent's request never reaches the client, so its turn would hang.
    rules.put("task", "deny");

    OpencodeRules users = OpencodeRules.of(setup);
    ObjectNode config = Json.object();
    config.putObject("experimental").put("continue_loop_on_deny", true);
    // The rules of the agent in use outrank the general ones.
    ObjectNode agents = config.putObject("agent");
    agents.putObject("build").set("permission", users.forAgent("build", rules));
    // The general rule to ask about edits would outrank this mode's own denial of them.
    agents
        .putObject("plan")
        .set("permission", users.forAgent("plan", rules.deepCopy().put("edit", "deny")));
    if (policy != WORKSPACE) {
      setup.option("mode", "build", "plan");
    }
    if (allowsEdits(policy)) {
      rules.put("edit", "ask");
    }
    ObjectNode general = users.forAll(rules);
    if (allowsEdits(policy) && ProtocolJson.text(general, "edit").equals("ask")) {
      // As a pattern, this leaves in place the rules of the user's files that follow it.
      general.putObject("edit").put("*", "ask");
    }
    setup.envJson(OpencodeRules.PERMISSION, general.toString());
    setup.envJson(OpencodeRules.CONFIG, config.toString());
  }

  static AgentProfile qwen() {
    return AgentProfile.builder("Qwen Code", List.of("qwen", "--acp"))
        .setup(KnownProfiles::setUpQwen)
        .stopsAtDenial(true)
        .signInWithKey("openai", "OPENAI_API_KEY")
        .build();
  }

  private static void setUpQwen(AgentSetup setup) {
    PermissionPolicy policy = setup.permissions();
    setup.mode("default", "plan");
    // A denial would end its turn, so it is not offered what the policy always denies.
    ObjectNode settings = Json.object().put("$version", 4);
    ObjectNode rules = settings.putObject("permissions");
    rules.withArray("ask").add("Edit").add("notebook_edit");
    if (policy != ASK && !allowsEdits(policy)) {
      // A rule that denied edits would also deny each command that writes a file.
      settings
          .putObject("tools")
          .putArray("disabled")
          .add("edit")
          .add("write_file")
          .add("notebook_edit");
    }
    Stream.of("Bash", "monitor", "WebFetch", "enter_worktree")
        .forEach(rules.withArray(policy == ASK || allowsCommands(policy) ? "ask" : "deny")::add);
    if (policy == NO_TOOLS) {
      Stream.of("Read", "Agent", "Skill").forEach(rules.withArray("deny")::add);
    }
    // The rules of all its settings add up, but this file would hide an administrator's own.
    boolean administered =
        setup.variable("QWEN_CODE_SYSTEM_DEFAULTS_PATH").isPresent()
            || Stream.concat(
                    setup.variable("QWEN_CODE_SYSTEM_SETTINGS_PATH").stream()
                        .map(path -> new File(path).getParent()),
                    Stream.of(
                        "/etc/qwen-code",
                        "/Library/Application Support/QwenCode",
                        "C:\\ProgramData\\qwen-code"))
                .anyMatch(folder -> new File(folder, "system-defaults.json").exists());
    if (!administered) {
      setup.envFile("QWEN_CODE_SYSTEM_DEFAULTS_PATH", "json", settings.toString());
    }
  }

  static AgentProfile copilot() {
    return AgentProfile.builder("Copilot CLI", List.of("copilot", "--acp"))
        .setup(KnownProfiles::setUpCopilot)
        .errorText(Pattern.compile("(?s)Error: .+"))
        .noticeText(Pattern.compile("(Info|Warning): .+"))
        .runningTokenTotal(true)
        .build();
  }

  private static void setUpCopilot(AgentSetup setup) {
    String modes = "https://agentclientprotocol.com/protocol/session-modes#";
    setup
        .option("mode", modes + "agent", modes + "plan")
        .option("allow_all", "off")
        .removeEnv("COPILOT_ALLOW_ALL")
        .removeEnv("COPILOT_ASSISTED_APPROVAL")
        .removeArguments(
            Pattern.compile("--(yolo|allow-all(-tools)?|allow-tool=.*|assisted-approval)"));
    if (setup.permissions() == NO_TOOLS) {
      // The list must name a tool. This one shows the commands that it has running: none.
      setup.argument("--available-tools=list_bash");
    } else if (setup.permissions() == READ_ONLY || setup.permissions() == EDITS) {
      // It asks even about ls, and a denial would end its turn.
      setup.argument("--excluded-tools=bash").argument("--deny-tool=shell");
    }
  }

  private static boolean allowsEdits(PermissionPolicy policy) {
    return policy == EDITS || policy == WORKSPACE;
  }

  private static boolean allowsCommands(PermissionPolicy policy) {
    return policy == NO_EDITS || policy == WORKSPACE;
  }
}
