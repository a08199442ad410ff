package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AgentFilesTest extends TeamFilesFixture {
  private static final String CLAUDE = "Claude agents";

  private Member claude(String header) throws IOException {
    write(".claude/agents/file.md", "---\nname: one\n" + header + "\n---\n\nWork.\n\n---\nMore.\n");
    assertThat(problems()).isEmpty();
    assertThat(member(CLAUDE, "one").prompt()).isEqualTo("Work.\n\n---\nMore.");
    return member(CLAUDE, "one");
  }

  @Test
  void claudesAgentsAreNamedInTheirHeaders() throws IOException {
    write(
        ".claude/agents/b.md",
        "---\nname: auditor\ndescription: Audits.\nmodel: opus\neffort: max\ntools: Read, Grep\nmaxTurns: 15\n---\nAudit.");
    write(
        ".claude/agents/a.md", "---\nname: writer\nmodel: inherit\ntools:\n  - Read\n---\nWrite.");
    write(".claude/agents/c.md", "---\ndescription: Nameless.\n---\nHide.");
    assertThat(presets.find(CLAUDE).workers())
        .containsExactly(
            Member.of("writer", "Write.").withPermissions(PermissionPolicy.READ_ONLY),
            Member.of("auditor", "Audit.")
                .withDescription("Audits.")
                .withModel("opus")
                .withPermissions(PermissionPolicy.READ_ONLY));
    assertOneProblem(".claude/agents/c.md", "no name");
  }

  @Test
  void copilotsAgentsFallBackOnTheStemAndSquadsCoordinatorIsNoWorker() throws IOException {
    write(".github/agents/squad.agent.md", "---\nname: Squad\n---\nCoordinate.");
    assertThat(names(Preset.Source.REPO)).isEmpty();
    assertThat(problems()).isEmpty();

    write(
        ".github/agents/a.agent.md",
        "---\nname: 'Plan B'\nmodel: ['Big 4 (copilot)', 'Small']\n---\nPlan.");
    write(".github/agents/b.md", "---\nmodel:\n- first-1 # cheap\n- second-2\n---\nBuild.");
    write(".github/agents/c.agent.md", "No header.");
    write(
        ".github/agents/d.agent.md", "````chatagent\n---\ndescription: Fenced.\n---\nDig.\n````\n");
    assertThat(presets.find("copilot-agents").workers())
        .containsExactly(
            Member.of("Plan B", "Plan.").withModel("Big 4 (copilot)"),
            Member.of("b", "Build.").withModel("first-1"),
            Member.of("c", "No header."),
            Member.of("d", "Dig.").withDescription("Fenced."));
    assertThat(problems()).isEmpty();
  }

  @Test
  void openCodesAgentsAreNamedByTheirStemsInBothFolders() throws IOException {
    write(
        ".opencode/agent/check.md",
        "---\nname: other\ndescription: >-\n  Checks the\n  work.\n\nmode: subagent\ntools:\n  write: false\n  edit: false\n---\nCheck.");
    write(".opencode/agent/off.md", "---\ndisable: True\n---\nSleep.");
    write(
        ".opencode/agents/ship.md",
        "---\nmode: primary\ndisable: false\nmodel: a/b-1:free\n---\nShip.");
    assertThat(presets.find("OpenCode agents").workers())
        .containsExactly(
            Member.of("ship", "Ship.").withModel("a/b-1:free"),
            Member.of("check", "Check.")
                .withDescription("Checks the work.")
                .withPermissions(PermissionPolicy.NO_EDITS));
    assertThat(problems()).isEmpty();
  }

  @Test
  void eachToolsFolderIsATeamOfItsOwn() throws IOException {
    crew();
    for (String folder : List.of(".claude/agents", ".github/agents", ".opencode/agents")) {
      write(folder + "/orchestrator.md", "---\nname: orchestrator\n---\nWork.");
    }
    link(".opencode/agent", Path.of("agents"));
    assertThat(names(Preset.Source.REPO))
        .containsExactly("Crew", CLAUDE, "Copilot agents", "OpenCode agents");
    assertThat(workers(CLAUDE)).containsExactly("orchestrator");
    assertThat(problems()).isEmpty();
  }

  @Test
  void aDescriptionThatIsNotValidYamlLoadsWhole() throws IOException {
    Member colon = claude("description: Use when: tests fail, as in #12: [a] {b}\nmodel: opus");
    assertThat(colon.description()).isEqualTo("Use when: tests fail, as in #12: [a] {b}");
    assertThat(colon.model()).contains("opus");

    Member dialogue =
        claude(
            "description: Use it. Examples:\n<example>\nContext: a bug\nuser: \"Fix it\"\nreply: yes\n</example>\ncolor: red\nmodel: opus");
    assertThat(dialogue.description())
        .isEqualTo(
            "Use it. Examples: <example> Context: a bug user: \"Fix it\" reply: yes </example>");
    assertThat(dialogue.model()).contains("opus");

    assertThat(claude("description: \"Fast\" fixes: any").description())
        .isEqualTo("\"Fast\" fixes: any");
  }

  @Test
  void readsYamlsWaysOfWritingText() throws IOException {
    assertThat(claude("description: \"a: \\\"b\\\"\\n\\u00e9\" # why").description())
        .isEqualTo("a: \"b\"\né");
    assertThat(claude("description: 'it''s\n  here'").description()).isEqualTo("it's here");
    assertThat(claude("description: |\n  a\n    model: b\n  # c").description())
        .isEqualTo("a\n  model: b\n# c");
    assertThat(claude("# a comment\nMODEL : \"opus\"  # the best").model()).contains("opus");
    assertThat(claude("model:\u00a0opus").model()).contains("opus");
    assertThat(claude("hooks:\n  model: nested\n  command: make").model()).isEmpty();
  }

  @Test
  void onlyAnAgentThatIsAllowedNoToolHasNone() throws IOException {
    for (String tools : List.of("[]", "[ ] # none", "\n  \"*\": false", "{'*': false}")) {
      assertThat(claude("tools: " + tools).tools()).as(tools).isFalse();
    }
    for (String tools :
        List.of("", "Read", "['*']", "\n  [\n    read,\n  ]", "\n  '*': false\n  read: true")) {
      assertThat(claude("tools: " + tools).tools()).as(tools).isTrue();
    }
  }

  @Test
  void aMembersLimitIsSavedAndWrittenOut() throws IOException {
    claude("tools: Read, Bash");
    presets.save(presets.find(CLAUDE).withName("Mine"));
    presets.export(presets.find("Mine").withName("Ours"));

    assertThat(member("Ours", "one").permissions()).contains(PermissionPolicy.NO_EDITS);
  }

  static List<Arguments> unreadable() {
    return List.of(
        Arguments.of(new byte[] {(byte) 0x89, 'P', 'N', 'G', 0, 0, 0, 0, 1}, "save it as UTF-8"),
        Arguments.of(new byte[] {(byte) 0xff, (byte) 0xfe, 'x'}, "save it as UTF-8"),
        Arguments.of(new byte[0], "no front matter"),
        Arguments.of("---\nname: open\nWork.".getBytes(UTF_8), "never ends"),
        Arguments.of("---\nname: GOOD\n---\n".getBytes(UTF_8), "a second member"),
        Arguments.of(
            "---\nname: x\ntools: [Read\n---\n".getBytes(UTF_8), "not valid YAML at line 3"),
        Arguments.of("---\n- name: x\n---\n".getBytes(UTF_8), "not one block of keys"),
        Arguments.of("x".repeat((1 << 20) + 1).getBytes(UTF_8), "limit of 1 MiB"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unreadable")
  void aReadmeIsSkippedAndAnUnreadableFileIsAProblem(byte[] bytes, String why) throws IOException {
    write(".claude/agents/ReadMe.md", "# Our agents");
    write(".claude/agents/notes.txt", "Not an agent.");
    write(".claude/agents/a.md", "---\nname: good\n---\nWork.");
    write(".claude/agents/b.md", bytes);
    write(".claude/agents/c.md", "---\nname: also\n---\nWork.");
    assertThat(workers(CLAUDE)).containsExactly("good", "also");
    assertOneProblem(".claude/agents/b.md", why);
  }

  @Test
  void aFolderWithNoAgentIsNoTeamAndSaysWhy() throws IOException {
    write(".opencode/agent/off.md", "---\ndisable: true\n---\n");
    assertThat(names(Preset.Source.REPO)).isEmpty();
    assertOneProblem(".opencode/agent", "there is no team");
  }

  @Test
  void onePermissionForAllToolsCanDenyThem() throws IOException {
    assertThat(claude("permission: deny").tools()).isFalse();
    assertThat(claude("permission: allow").tools()).isTrue();
  }

  @Test
  void aHeaderInFlowStyleIsRead() throws IOException {
    write(
        ".claude/agents/a.md", "---\n{name: one,\ndescription: Looks, tools: [Read]}\n---\nWork.");
    assertThat(member(CLAUDE, "one"))
        .isEqualTo(
            Member.of("one", "Work.")
                .withDescription("Looks")
                .withPermissions(PermissionPolicy.READ_ONLY));
    assertThat(problems()).isEmpty();
  }

  @Test
  void agentsInSubfoldersAreReadAfterThoseAboveThem() throws IOException {
    write(".claude/agents/z.md", "---\nname: top\n---\nWork.");
    write(".claude/agents/web/README.md", "# Web");
    write(".claude/agents/web/css/a.md", "---\nname: deep\n---\nWork.");
    write(".claude/agents/web/a.md", "---\nname: web\n---\nWork.");
    write(".claude/agents/.old/a.md", "---\nname: hidden\n---\nWork.");
    link(".claude/agents/web/up", Path.of(".."));
    assertThat(workers(CLAUDE)).containsExactly("top", "web", "deep");
    assertThat(problems()).isEmpty();

    write("../outside/a.md", "---\nname: foreign\n---\nWork.");
    link(".claude/agents/away", outside);
    assertThat(workers(CLAUDE)).containsExactly("top", "web", "deep");
    assertOneProblem(".claude/agents/away", "outside the project");
  }

  @Test
  void twoFilesOfOneStemAreBothAgents() throws IOException {
    write(".opencode/agents/api/review.md", "---\nmode: subagent\n---\nAPI.");
    write(".opencode/agents/web/review.md", "---\nmode: subagent\n---\nWeb.");
    assertThat(presets.find("OpenCode agents").workers())
        .containsExactly(Member.of("review", "API."), Member.of("web/review", "Web."));
    assertThat(problems()).isEmpty();
  }

  @Test
  void foldersAreCounted() throws IOException {
    for (int i = 100; i < 300; i++) {
      write(".claude/agents/" + i + "/notes.txt", "");
    }
    write(".claude/agents/a.md", "---\nname: top\n---\nWork.");
    assertThat(workers(CLAUDE)).containsExactly("top");
    assertOneProblem(".claude/agents/299", "limit of 200 folders");
  }

  @Test
  void geminisAgentsAreReadUnlessTheyAreRemoteOrSetAside() throws IOException {
    write(
        ".gemini/agents/a.md",
        "---\nname: auditor\nkind: local\ntools:\n  - read_file\n  - grep_search\nmodel: flash\n---\nAudit.");
    write(".gemini/agents/_draft.md", "---\nname: draft\n---\nWait.");
    write(".gemini/agents/far.md", "---\nname: far\nkind: remote\n---\n");
    assertThat(presets.find("Gemini agents").workers())
        .containsExactly(
            Member.of("auditor", "Audit.")
                .withModel("flash")
                .withPermissions(PermissionPolicy.READ_ONLY));
    assertOneProblem(".gemini/agents/far.md", "remote agent");
  }

  @Test
  void codexsAgentsAreToml() throws IOException {
    write(
        ".codex/agents/a.toml",
        "\uFEFF# Ours\r\nname = \"explorer\"\r\ndescription = 'Maps: all'\r\nmodel = \"big\"\r\n"
            + "sandbox_mode = \"read-only\"\r\ndeveloper_instructions = \"\"\"\r\nLook.\r\nTell.\r\n\"\"\"\r\n"
            + "[mcp_servers.docs]\r\nname = \"not the agent's\"\r\n");
    write(".codex/agents/fixer.toml", "developer_instructions = 'Fix.'");
    assertThat(presets.find("Codex agents").workers())
        .containsExactly(
            Member.of("explorer", "Look.\nTell.")
                .withDescription("Maps: all")
                .withModel("big")
                .withPermissions(PermissionPolicy.READ_ONLY),
            Member.of("fixer", "Fix."));
    assertThat(problems()).isEmpty();
  }

  static List<Arguments> unreadableToml() {
    return List.of(
        Arguments.of("", "no developer_instructions"),
        Arguments.of("name = 'a'\nsandbox_mode = read-only", "not valid TOML at line 2"),
        Arguments.of("sandbox_mode = 'read-only'\nsandbox_mode = 'workspace-write'", "Duplicate"),
        Arguments.of("a = " + "[".repeat(100_000), "nesting"),
        Arguments.of("a.".repeat(100_000) + "a = 1", "nest"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("unreadableToml")
  void anUnreadableTomlFileHidesNoOther(String text, String why) throws IOException {
    write(".codex/agents/a.toml", text);
    write(".codex/agents/b.toml", "developer_instructions = 'Fix.'");
    assertThat(workers("Codex agents")).containsExactly("b");
    assertOneProblem(".codex/agents/a.toml", why);
  }

  @Test
  void theUsersOwnAgentsAreATeamWhereverTheirLinksLead() throws IOException {
    Path folder = outside.resolve(".claude/agents");
    presets = presets.withUserAgents(folder);
    assertThat(presets.list().problems()).isEmpty();
    Files.createDirectories(folder);
    assertThat(presets.list().problems()).isEmpty();

    link(
        folder.resolve("a.md").toString(),
        write("../dotfiles/a.md", "---\nname: mine\ntools: Read\n---\nRead."));
    write(folder.resolve("b.md").toString(), "---\nname: open");
    assertOneProblem(folder.resolve("b.md").toString(), "never ends");
    assertThat(names(Preset.Source.USER)).containsExactly("My Claude agents");
    assertThat(member("my-claude-agents", "mine").permissions())
        .contains(PermissionPolicy.READ_ONLY);
    assertThatThrownBy(() -> presets.delete(Preset.Source.USER, "My Claude agents"))
        .hasMessageContaining("is not deleted");
    assertThat(folder.resolve("a.md")).exists();
  }

  @Test
  void aFoldersAgentsAreOnCallEvenOnceSavedOrExportedAndASquadsAreNot() throws IOException {
    claude("model: big");
    assertThat(presets.find(CLAUDE).workersOnCall()).isTrue();
    presets.save(presets.find(CLAUDE).withName("Mine"));
    presets.export(presets.find("Mine").withName("Ours"));
    assertThat(presets.find("Ours")).isEqualTo(presets.find(CLAUDE).withName("Ours"));
    assertThat(presets.find("Ours").workersOnCall()).isTrue();
    assertThat(problems()).isEmpty();

    presets.delete(Preset.Source.REPO, "Ours");
    crew();
    assertThat(presets.find("Crew").workersOnCall()).isFalse();
    assertThat(Teams.builtIn()).noneMatch(Team::workersOnCall);
  }
}
