package dev.muster.examples.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamsCommandTest {
  private Path project;
  private Path userFile;

  @BeforeEach
  void makeAProjectWithOneGoodAgentAndOneBad(@TempDir Path temporary) throws IOException {
    project = temporary.resolve("project");
    userFile = temporary.resolve("teams.json");
    Path agents = Files.createDirectories(project.resolve(".claude/agents"));
    Files.writeString(
        agents.resolve("a.md"), "---\nname: fixer\nmodel: opus\n---\nFix \033[2Jit.\n");
    Files.writeString(agents.resolve("b.md"), "---\nname: open\n");
  }

  private Invocation teams(String... rest) {
    return Invocation.of(
        Stream.concat(
                Stream.of("teams", "-C", project.toString(), "--user-file", userFile.toString()),
                Stream.of(rest))
            .toList());
  }

  private static List<String> listed(Invocation done) throws IOException {
    assertThat(done.exit()).as(done.err()).isZero();
    return done.json()
        .required("teams")
        .valueStream()
        .filter(team -> !team.path("source").asText().equals("built-in"))
        .map(team -> team.path("source").asText() + " " + team.path("name").asText())
        .toList();
  }

  @Test
  void printsTeamsAndProblemsAsJson() throws IOException {
    Invocation done = teams("--json");
    JsonNode teams = done.json().required("teams");
    assertThat(done.exit()).isZero();
    assertThat(teams.get(0).path("source").asText()).isEqualTo("built-in");
    assertThat(teams.get(0).path("members").findValuesAsText("name"))
        .containsExactly("implementer", "challenger");
    assertThat(teams.get(teams.size() - 1).toString())
        .isEqualTo(
            "{'name':'Claude agents','source':'repo','mode':'reflect','members':[{'name':'fixer','prompt':'Fix \\u001B[2Jit.'}]}"
                .replace('\'', '"'));
    JsonNode problems = done.json().required("problems");
    assertThat(problems.size()).isOne();
    assertThat(problems.get(0).fieldNames()).toIterable().containsExactly("path", "message");
    assertThat(problems.get(0).path("path").asText()).isEqualTo(".claude/agents/b.md");
  }

  @Test
  void printsATableAndOneTeamForAPerson() {
    assertThat(teams().out())
        .containsPattern("Claude agents +repo +reflect +fixer")
        .contains("1 problem:", ".claude/agents/b.md: its front matter never ends");
    assertThat(teams("--show", "claude-agents").out())
        .contains("fixer (opus)", "Fix \\u001b[2Jit.", "b.md")
        .doesNotContain("\033", "Implement");
    assertThat(teams("--show", "implement and challenge").out())
        .contains("Approver: challenger")
        .doesNotContain("b.md");
  }

  @Test
  void savesExportsAndDeletes() throws IOException {
    assertThat(listed(teams("--json", "--save", "Claude agents", "--as", "Mine")))
        .containsExactly("user Mine", "repo Claude agents");
    assertThat(listed(teams("--json", "--export", "mine", "--as", "Ours")))
        .containsExactly("user Mine", "repo Ours", "repo Claude agents");
    teams("--delete", "Ours").refused("add --from repo");
    assertThat(listed(teams("--json", "--delete", "Ours", "--from", "repo")))
        .containsExactly("user Mine", "repo Claude agents");
    assertThat(listed(teams("--json", "--delete", "mine"))).containsExactly("repo Claude agents");
  }

  @Test
  void refusesBadInputInOneLine() throws IOException {
    teams("--show", "nobody").refused("the teams are: Implement & Challenge");
    teams("--show", "a", "--delete", "b").refused("only one of");
    teams("--as", "a").refused("--as goes with");
    teams("--delete", "a", "--from", "moon").refused("unknown source 'moon'");
    teams("--save", "implement-and-challenge").refused("built-in");
    teams("--delete", "Claude agents", "--from", "repo").refused("is not deleted");

    Files.writeString(userFile, "{");
    teams("--save", "Claude agents", "--as", "Mine").refused(userFile.toString());
    assertThat(userFile).hasContent("{");
    assertThat(teams().out()).contains("Claude agents", userFile + ": your teams cannot be read");
  }

  @Test
  void deletingTakesTheWholeNameAndSaysWhichThereAre() {
    teams("--save", "claude-agents", "--as", "My own");

    teams("--delete", "my-own").refused("give the whole name of one of: My own");
  }

  @Test
  void aFolderInsideARepositorySaysWhereItsTeamsAreRead() throws IOException {
    assertThat(teams().err()).isEmpty();
    Path root = Files.createDirectory(project.resolveSibling(".git")).getParent().toRealPath();

    assertThat(teams().err()).contains("add -C " + root);
    Invocation.of(
            List.of(
                "run",
                "-C",
                project.toString(),
                "--user-file",
                userFile.toString(),
                "--team",
                "crew",
                "Go"))
        .refused("add -C " + root);
  }

  @Test
  void saysThatAFoldersAgentsAreOnCall() {
    assertThat(teams("--show", "claude-agents").out()).contains("Workers: on call");
    assertThat(teams("--show", "implement-and-challenge").out()).doesNotContain("on call");
  }

  @Test
  void listsTheAgentsInTheUsersHome(@TempDir Path home) throws Exception {
    Files.writeString(
        Files.createDirectories(home.resolve(".claude/agents")).resolve("a.md"),
        "---\nname: mine\n---\nWork.");
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            MusterCommand.class.getName(),
            "teams",
            "-C",
            project.toString());
    command.environment().keySet().removeAll(List.of("CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"));
    command.environment().put("HOME", home.toString());
    Path out = home.resolve("out");
    assertThat(command.redirectErrorStream(true).redirectOutput(out.toFile()).start().waitFor())
        .isZero();
    assertThat(out).content().containsPattern("My Claude agents +user +reflect +mine");
  }
}
