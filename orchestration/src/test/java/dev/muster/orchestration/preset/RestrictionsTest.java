package dev.muster.orchestration.preset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.orchestration.team.domain.Member;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restriction is never read as permission. In these headers, ~ is a line break. */
class RestrictionsTest extends TeamFilesFixture {
  private static final String FILE = ".opencode/agents/one.md";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tools: Read, Grep, Glob                                  | read-only |
          tools: Read, Grep, Glob, Bash                            | no-edits  |
          tools: Read Grep Write Bash                              | workspace |
          tools: Read Grep Write                                   | edits     |
          tools: Read, Write, Bash, mcp__db__query                 | workspace |
          tools: ['*']                                             | workspace |
          tools: *                                                 | workspace |
          tools:                                                   | workspace |
          tools: ''                                                | no-tools  |
          allowed-tools: Read                                      | read-only |
          tools: Read, PowerShell                                  | no-edits  |
          tools: Read, WebFetch                                    | read-only | may deny these: WebFetch
          tools: Read, NotebookEdit                                | read-only | may deny these: NotebookEdit
          tools: WebSearch                                         | no-tools  | may deny these: WebSearch
          tools: none                                              | no-tools  | may deny these: none
          tools: All tools except Bash                             | no-tools  | All tools except Bash
          tools: Read, no Bash                                     | read-only | no Bash
          tools: [Read, '!Bash']                                   | read-only | !Bash
          tools: Read, Bash(git diff:*), Bash(git log, -p)         | read-only | pattern: Bash(git diff:*), Bash(git log, -p)
          tools: Read Edit(docs/**) Bash                           | no-edits  | pattern: Edit(docs/**)
          tools: Read, Bash(*)                                     | no-edits  |
          tools: [read, 'search/codebase', 'edit/editFiles']       | edits     |
          tools: [read/readFile, execute/runInTerminal]            | no-edits  |
          tools: [search, execute/getTerminalOutput, github/create]| read-only | getTerminalOutput, github/create
          tools: [read_file, replace]                              | edits     |
          tools: [list_directory, run_shell_command]               | no-edits  |
          tools: [read_file, 'mcp_*']                              | read-only | mcp_*
          disallowedTools: Write, Edit                             | no-edits  |
          disallowedTools: Write Edit Bash                         | read-only |
          disallowedTools: Write                                   | no-edits  | cannot deny these alone: Write
          disallowedTools: NotebookEdit                            | workspace | not held back, since it may use tools that do as much: NotebookEdit
          disallowedTools: PowerShell                              | workspace | do as much: PowerShell
          disallowedTools: WebFetch                                | workspace | do as much: WebFetch
          disallowedTools: Bash, WebFetch                          | edits     |
          disallowedTools: Bash(rm:*)                              | edits     | pattern: Bash(rm:*)
          disallowedTools: mcp__db__drop                           | edits     | alone: mcp__db__drop
          disallowedTools: Read                                    | no-tools  | alone: Read
          disallowedTools: '*'                                     | no-tools  |
          disallowedTools: {Write: true}                           | no-tools  | does not know
          tools: Read, Bash~disallowedTools: Bash                  | read-only |
          tools: Read, PowerShell~disallowedTools: PowerShell      | read-only |
          tools:~  Write: False~  edit: no~  bash: false           | read-only |
          tools:~\twrite: false                                    | no-edits  |
          tools: {bash: true}                                      | workspace |
          tools: {write: false, edit: true}                        | no-edits  | may deny these: edit
          tools: {'*': true, bash: false}                          | edits     |
          tools: {edit: false, task: false}                        | no-edits  | do as much: task
          tools: {bash: sometimes}                                 | edits     | does not know: bash
          permission:~  edit:~    "*": deny                        | no-edits  |
          permission: {edit: {"*": deny}, bash: {"*": allow}}      | no-edits  |
          permission: {edit: {"*": deny, "*.md": allow}}           | no-edits  | pattern: edit(*.md)
          permission: {bash: {"*": allow, "git push *": deny}}     | edits     | pattern: bash(git push *)
          permission: {read: {"*.env": deny}}                      | no-tools  | pattern: read(*.env)
          permission: {edit: deny, bash: ask}                      | read-only | cannot ask about single tools: bash
          permission: {edit: denied}                               | no-edits  | does not know: edit
          permission: {"*": deny, read: allow, bash: allow}        | no-edits  |
          permission: {"*": ask, read: allow}                      | read-only | cannot ask
          permission: {bash: allow, "*": deny}                     | no-tools  | may deny these: bash
          permission:~edit: deny                                   | no-edits  |
          disallowedTools: !Bash                                   | edits     |
          permission: {edit: {"**/*": deny}}                       | no-edits  |
          permission: ask                                          | no-tools  | cannot ask
          permission: {edit: deny, edit: allow}                    | no-edits  | 'edit' is given twice
          permissions: {deny: [Edit]}                              | no-tools  | does not know
          permissions: [{action: edit, resource: "*", effect: deny}] | no-edits |
          permissions: [{action: shell, resource: "rm *", effect: ask}] | edits | cannot ask about single tools: shell(rm *)
          permissionMode: plan                                     | read-only |
          permissionMode: plan~tools: Read, Edit                   | read-only | may deny these: Edit
          permissionMode: plan~tools: []                           | no-tools  |
          permissionMode: acceptEdits                              | workspace |
          permissionMode: dontAsk                                  | read-only | permissionMode 'dontAsk'
          permissionMode: [plan]                                   | read-only | no policy matches
          permissionMode: plan~permissionMode: auto                | read-only | given twice; the stricter
          tools: '*'~tools: Read                                   | read-only | given twice; the stricter
          safe: &safe [Read]~tools: *safe                          | read-only |
          safe: &safe {permissionMode: plan}~<<: *safe             | read-only |
          description: Use when: asked~<example>~permissionMode: plan | read-only |
          description: "Never closed~tools: Read~model: "big"      | read-only |
          description: Looks~disallowed tools: Write, Edit         | no-edits  |
          """)
  void aHeaderGivesAPolicy(String header, String policy, String problem) throws IOException {
    write(FILE, "---\n" + header.replace('~', '\n') + "\n---\nWork.");
    assertPolicy(member("OpenCode agents", "one"), policy, FILE, problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sandbox_mode = "read-only"           | read-only |
          sandbox_mode = "workspace-write"     | workspace |
          sandbox_mode = "danger-full-access"  | workspace |
          sandbox_mode = "tight"               | read-only | sandbox_mode 'tight'
          default_permissions = ":read-only"   | read-only |
          default_permissions = "ours"         | read-only | default_permissions 'ours'
          approval_policy = "untrusted"        | read-only | approval_policy 'untrusted'
          approval_policy = "on-request"       | workspace |
          features.shell_tool = false          | edits     |
          """)
  void codexsSettingsGiveAPolicy(String line, String policy, String problem) throws IOException {
    write(".codex/agents/one.toml", "developer_instructions = 'Work.'\n" + line);
    assertPolicy(member("Codex agents", "one"), policy, ".codex/agents/one.toml", problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          disallowedTools: Write|Edit => no-edits => ``
          disallowedTools: Write/Edit => no-edits => ``
          disallowedTools: Edit/Write/Bash => read-only => ``
          disallowedTools: Write;Edit+Bash => read-only => ``
          disallowedTools: (Write|Edit) => no-edits => ``
          disallowedTools: Write & Edit and Bash => read-only => ``
          deniedTools: Write, Edit => no-edits => ``
          permission: {"edit|bash": deny} => read-only => ``
          permission: {"ed*": deny} => read-only => alone: ed*
          disallowedTools: mcp__db__drop|Write|Edit => read-only => alone: mcp__db__drop
          disallowedTools: github/* => edits => alone: github/*
          disallowedTools: Everything => no-tools => does not know: Everything
          disallowedTools: whatever changes files => no-tools => does not know: whatever, files
          disallowedTools: '.*' => no-tools => does not know: .*
          disallowedTools: Bash(rm, Write, Edit => no-tools => does not know: Bash(rm, Write, Edit
          """)
  void aDenialLeavesNoMoreThanItSaysHoweverItIsWritten(String header, String policy, String problem)
      throws IOException {
    aHeaderGivesAPolicy(header, policy, problem.isEmpty() ? null : problem);
  }

  private void assertPolicy(Member member, String policy, String file, String problem) {
    assertThat(
            member.tools()
                ? member.permissions().orElse(PermissionPolicy.WORKSPACE).label()
                : "no-tools")
        .isEqualTo(policy);
    if (problem == null) {
      assertThat(problems()).isEmpty();
    } else {
      assertOneProblem(file, problem);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "tools: write: false",
        "tools: [Read, Grep",
        "permission:~  bash:~    *: deny",
        "description: Use when: asked~  tools: Read",
        "description: Looks~tools = Read",
        "model: big~ permissionMode: plan",
        "mode: all~...~tools: Read",
        "disable: perhaps"
      })
  void anAgentWhoseRestrictionCannotBeReadIsLeftOut(String header) throws IOException {
    write(FILE, "---\n" + header.replace('~', '\n') + "\n---\nWork.");
    write(".opencode/agents/two.md", "---\nmode: all\n---\nWork.");
    assertThat(workers("OpenCode agents")).containsExactly("two");
    assertOneProblem(FILE, "it is left out");
  }

  @Test
  void aHeaderThatLacksItsFirstLineIsNoPrompt() throws IOException {
    write(".github/agents/a.agent.md", "description: Looks\ntools: [read]\n---\nWork.");
    write(".github/agents/b.agent.md", "Work.\n\nTools: any that help.");
    assertThat(workers("Copilot agents")).containsExactly("b");
    assertOneProblem(".github/agents/a.agent.md", "outside front matter");
  }
}
