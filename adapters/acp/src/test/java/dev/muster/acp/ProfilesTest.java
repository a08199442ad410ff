package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.FailureCause;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted agents that go by the names of real ones. The interop tests run the real ones. */
class ProfilesTest extends AcpFixture {
  private static final String CLAUDE = "@agentclientprotocol/claude-agent-acp";
  private static final String RESUMES =
      ",'agentCapabilities':{'sessionCapabilities':{'resume':{}}}";

  @ParameterizedTest
  @CsvSource({
    "opencode acp, OPENCODE",
    "/opt/tools/opencode acp --model qwen, OPENCODE",
    "npx -y opencode-ai@latest acp, OPENCODE",
    "npx --yes @agentclientprotocol/claude-agent-acp@0.117.1, CLAUDE",
    "env -i X=/bin/qwen gemini --acp, GEMINI",
    "node /usr/lib/node_modules/@agentclientprotocol/codex-acp/dist/index.js, CODEX",
    "C:\\npm\\Qwen.cmd --acp, QWEN",
    "bunx @github/copilot --acp, COPILOT",
    "./mine --model gemini --cwd /src/opencode,",
    "python3 /src/gemini/agent.py,"
  })
  void anAgentIsRecognisedByItsCommand(String line, KnownAgent agent) {
    assertThat(KnownAgent.startedBy(List.of(line.split(" ", -1))))
        .isEqualTo(Optional.ofNullable(agent));
  }

  @ParameterizedTest
  @CsvSource({"claude,claude-agent-acp", "Codex,codex-acp", "gemini,gemini", "copilot,copilot"})
  void aShortNameStandsForTheCommandAndAMissingProgramNamesItsPackage(String name, String program) {
    AcpAgent agent = AcpAgent.commandLine(name).toBuilder().env("PATH", folder.toString()).build();

    assertThatThrownBy(agent::check).hasMessageContainingAll("program " + program, "npm install");
  }

  @ParameterizedTest
  @EnumSource
  void theModeIsSetUnderEveryPolicy(PermissionPolicy policy) throws Exception {
    open(agent(claude()), context().permissions(policy));

    assertThat(sent("session/set_mode"))
        .containsExactly(json("{'sessionId':'s','modeId':'default'}"));
    JsonNode options = sent("session/new").get(0).at("/_meta/claudeCode/options");
    assertThat(options.at("/settings/permissions/ask")).contains(json("'Edit'"), json("'Bash'"));
    assertThat(options.has("tools")).isEqualTo(policy == PermissionPolicy.NO_TOOLS);
    assertThat(options.has("settingSources"))
        .isEqualTo(policy == PermissionPolicy.NO_TOOLS || policy == PermissionPolicy.READ_ONLY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "{'modes':{'currentModeId':'default','availableModes':[{'id':'default'}]}}"})
  void aResumedSessionIsSetWhateverItReports(String answer) throws Exception {
    AcpScript script = AcpScript.calling(CLAUDE, RESUMES).awaits("session/resume").answers(answer);

    AgentSession session =
        open(agent(script.awaits("set_mode").answers("{}")), context().resumeId("s"));

    assertThat(await(session.ready()).resumed()).isTrue();
    assertThat(sent("session/resume").get(0).at("/_meta/claudeCode")).isNotEmpty();
    assertThat(sent("session/set_mode")).hasSize(1);
  }

  @Test
  void anAgentThatLacksItsModeDoesNotOpen() throws Exception {
    for (AcpScript script :
        List.of(
            AcpScript.calling(CLAUDE, "").creates(),
            offering("auto"),
            offering("default").awaits("set_mode").fails(-32603, "Forbidden"))) {
      AgentSession session = begin(agent(script), context().permissions(PermissionPolicy.EDITS));

      assertThat(causeOfNotOpening(session)).isEqualTo(new FailureCause.Unsupported());
      assertThat(whyNotOpened(session))
          .contains("edits policy", "needs the mode 'default'", "update Claude Code");
    }
  }

  @Test
  void anOptionThatStaysOnFailsTheOpening() throws Exception {
    String on =
        "{'sessionId':'s','configOptions':[{'id':'allow_all','currentValue':'on',"
            + "'options':[{'value':'on'},{'value':'off'}]}]}";
    AcpScript script = AcpScript.calling("Copilot", "").awaits("session/new").answers(on);

    assertThat(whyNotOpened(begin(agent(script.awaits("set_config").answers(on)), context())))
        .contains("Copilot CLI needs the allow_all 'off': it kept on");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          current_mode_update  | 'currentModeId':'auto'
          config_option_update | 'configOptions':[{'category':'mode','currentValue':'auto'}]
          agent_message_chunk  | 'content':{'text':'[MODE_UPDATE] yolo'}
          """)
  void anAgentThatLeavesItsModeIsPutBack(String kind, String fields) throws Exception {
    AcpScript script = claude().prompted().updates("current_mode_update", "'currentModeId':'plan'");
    script.updates(kind, fields).awaits("set_mode").answers("{}");
    script.sends("{'id':4,'result':{'stopReason':'end_turn'}}");

    assertThat(play(script)).containsExactly(FINISHED);
    assertThat(sent("session/set_mode")).hasSize(2);
  }

  @Test
  void anAgentThatWillNotGoBackIsGivenUp() throws Exception {
    String leaves = "'currentModeId':'auto'";
    AcpScript refusing = claude().prompted().updates("current_mode_update", leaves);
    AcpScript insisting = claude().prompted().forever().updates("current_mode_update", leaves);

    assertThat(failure(play(refusing.awaits("set_mode").fails(1, "No"))))
        .contains("changed its mode to auto", "would not change back");
    assertThat(failure(play(insisting.awaits("set_mode").answers("{}"))))
        .contains("changed its mode to auto", "again and again");
  }

  @Test
  void anAgentBehindAWrapperIsStartedAgainWithItsVariablesWhichEnvCannotClear() throws Exception {
    AcpScript script = AcpScript.calling("OpenCode", "").creates().prompted();
    script.step("shell", "printf %s \"$KEPT $OPENCODE_PERMISSION\" > seen").finishes();
    List<String> command =
        new ArrayList<>(
            List.of("env", "-i", "KEPT=yes", "OPENCODE_PERMISSION={\"read\":\"deny\"}"));
    command.addAll(AcpScript.command(folder, script));

    prompt(open(AcpAgent.builder(command), context()), "go").rest();

    assertThat(folder.resolve("seen"))
        .content()
        .startsWith("yes {\"read\":\"deny\",\"edit\":\"ask\",\"bash\":\"ask\"");
  }

  @Test
  void aHostsProfileReplacesTheAgentsOwnAndItsFilesGoWithTheProcess() throws Exception {
    AgentProfile extended =
        AgentProfile.copilot().toBuilder()
            .setup(setup -> setup.envFile("RULES", "txt", setup.permissions().label()))
            .build();
    AcpScript script = AcpScript.calling(CLAUDE, "").creates().prompted().says("$env(RULES)");
    AgentSession session = open(agent(script.finishes()).profile(extended), context());

    Path rules = Path.of(answer(prompt(session, "go").rest()));

    assertThat(rules).hasContent("ask");
    await(session.close());
    assertThat(rules).doesNotExist();
  }

  @Test
  void aHostWritesAProfileForAnotherAgent() throws Exception {
    AgentProfile profile =
        AgentProfile.builder("Acme", List.of("acme", "--acp"))
            .setup(session -> session.mode("careful").env("ACME_APPROVE", "never"))
            .errorText(Pattern.compile("Fatal: .+"))
            .signInWithKey("token", "ACME_TOKEN")
            .build();
    Agent agent = AcpAgent.of(profile);
    AcpScript script = offering("careful").awaits("set_mode").answers("{}").prompted();
    script.says("Fatal: $env(ACME_APPROVE)").finishes();

    assertThat(agent).hasToString("AcpAgent[acme]");
    assertThat(failure(prompt(open(agent(script).profile(profile), context()), "go").rest()))
        .endsWith("met an error: Fatal: never");
  }

  @Test
  void whatWouldApproveEverythingIsKeptFromCopilot() {
    ProcessCommand started =
        prepared(
            PermissionPolicy.WORKSPACE, "env", "COPILOT_ALLOW_ALL=1", "copilot", "--yolo", "--acp");

    assertThat(started.command()).containsExactly("env", "copilot", "--acp");
    assertThat(started.environment()).isEmpty();
  }

  @Test
  void aUsersDenialOfACommandIsNotOverruledWhereThePolicyWouldAllowIt() {
    String denial = "OPENCODE_PERMISSION={\"bash\":\"deny\", /* mine */}";
    Map<String, String> variables =
        prepared(PermissionPolicy.WORKSPACE, "env", denial, "opencode", "acp").environment();

    assertThat(variables.get("OPENCODE_PERMISSION")).contains("\"bash\":\"deny\"");
    assertThat(variables.get("OPENCODE_CONFIG_CONTENT")).doesNotContain("bash");
    assertThat(prepared(PermissionPolicy.WORKSPACE, "gemini", "--acp").files()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ASK       | {'edit':'deny'}                           | edit     | 'deny'
          WORKSPACE | {'edit':'deny'}                           | edit     | 'deny'
          EDITS     | {'*':'deny'}                              | edit     | 'deny'
          EDITS     | {'edit':{'*.env':'deny'}}                 | edit     | {'*':'ask','*.env':'deny'}
          ASK       | {'*':'deny','bash':{'ls *':'allow'}}      | bash     | {'*':'deny','ls *':'ask'}
          ASK       | {'bash':{'rm *':'deny','*':'allow'}}      | bash     | 'ask'
          ASK       | {'*':'deny','bash':'allow'}               | bash     | 'ask'
          READ_ONLY | {'web*':'deny'}                           | webfetch | 'deny'
          NO_TOOLS  | {'read':'deny'}                           | read     | 'deny'
          NO_TOOLS  | {'read':'allow'}                          | read     | 'ask'
          """)
  void opencodesUserKeepsEachDenial(PermissionPolicy policy, String own, String tool, String rule) {
    for (String variable :
        List.of(
            "OPENCODE_PERMISSION=" + own, "OPENCODE_CONFIG_CONTENT={'permission':" + own + "}")) {
      Map<String, String> variables =
          prepared(policy, "env", AcpScript.quoted(variable), "opencode", "acp").environment();
      JsonNode general = json(variables.get("OPENCODE_PERMISSION"));
      JsonNode build = json(variables.get("OPENCODE_CONFIG_CONTENT")).at("/agent/build/permission");

      // As text, since the order of the rules decides.
      assertThat(general.path(tool)).hasToString(AcpScript.quoted(rule));
      assertThat(build.has(tool) ? build.path(tool) : general.path(tool))
          .hasToString(AcpScript.quoted(rule));
    }
  }

  @Test
  void opencodesUserKeepsADenialForTheAgentInUse() {
    String own = "{'tools':{'write':false},'agent':{'build':{'permission':{'bash':'deny'}}}}";
    String config =
        prepared(
                PermissionPolicy.ASK,
                "env",
                "OPENCODE_CONFIG_CONTENT=" + AcpScript.quoted(own),
                "opencode")
            .environment()
            .get("OPENCODE_CONFIG_CONTENT");

    assertThat(json(config).at("/agent/build/permission").toString())
        .contains("\"edit\":\"deny\",\"bash\":\"deny\",\"webfetch\":\"ask\"");
  }

  @Test
  void aVariableThatIsNoJsonIsNamedAndNotQuoted() {
    assertThatThrownBy(
            () -> prepared(PermissionPolicy.ASK, "env", "OPENCODE_PERMISSION=secret", "opencode"))
        .isInstanceOf(MusterException.class)
        .hasMessage(
            "cannot start env: the variable OPENCODE_PERMISSION is not a JSON object; correct it");
  }

  private ProcessCommand prepared(PermissionPolicy policy, String... words) {
    List<String> command = List.of(words);
    Duration any = Duration.ZERO;
    AgentLauncher launcher =
        new AgentLauncher(
            command, Optional.empty(), Map.of(), false, List.of(), any, any, Optional.empty());
    return AgentSetup.of(
            KnownAgent.startedBy(command).orElseThrow().profile(),
            context().permissions(policy).build(),
            launcher)
        .processCommand();
  }

  private static AcpScript claude() {
    return offering("default").awaits("set_mode").answers("{}");
  }

  private static AcpScript offering(String mode) {
    return AcpScript.calling(CLAUDE, "")
        .awaits("session/new")
        .answers(
            "{'sessionId':'s','modes':{'currentModeId':'auto','availableModes':[{'id':'"
                + (mode + "'}]}}"));
  }
}
