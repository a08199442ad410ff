package dev.muster.orchestration.preset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are data: they lead nowhere outside the project, and their sizes are bounded. */
class ConfinementTest extends TeamFilesFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside/charter.md",
        "[c](../../outside/charter.md)",
        "..\\outside\\charter.md",
        "OUTSIDE/charter.md",
        "~/charter.md",
        "C:\\outside\\charter.md",
        "file:///outside/charter.md",
        "door/charter.md"
      })
  void aCharterPathThatLeadsOutsideIsNotFollowed(String cell) throws IOException {
    write("../outside/charter.md", "Not ours.");
    link("door", outside);
    crew();
    roster("| Ada | Lead | " + cell.replace("OUTSIDE", outside.toString()) + " | Active |");
    assertThat(member("Crew", "Ada").prompt()).isEqualTo("Lead well.");
    assertOneProblem(".squad/team.md", "Ada's charter", "outside the project");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".squad",
        ".squad/team.md",
        ".squad/routing.md",
        ".squad/decisions.md",
        ".squad/config.json",
        ".squad/agents",
        ".squad/agents/ada",
        ".squad/agents/ada/charter.md",
        ".claude/agents",
        ".claude/agents/a.md"
      })
  void aLinkThatLeadsOutsideIsNotFollowedAndOneThatStaysInsideIs(String path) throws IOException {
    crew();
    write(".squad/routing.md", "Routes.");
    write(".squad/decisions.md", "Decided.");
    write(".squad/config.json", "{\"defaultModel\": \"m-1\"}");
    write(".claude/agents/a.md", "---\nname: a\n---\nWork.");
    List<Team> whole = teams();

    link(path, Files.move(project.resolve(path), project.resolve("moved")));
    assertThat(teams()).isEqualTo(whole);
    assertThat(problems()).isEmpty();

    Files.delete(project.resolve(path));
    link(path, Files.move(project.resolve("moved"), outside.resolve("moved")));
    assertThat(teams()).isNotEqualTo(whole);
    assertThat(problems())
        .anyMatch(one -> one.startsWith(path + ": ") && one.contains("outside the project"));
  }

  private List<Team> teams() {
    return presets.list().presets().stream().map(Preset::team).toList();
  }

  @Test
  void linksIntoGitOrToNothingOrToThemselvesAreProblems() throws IOException {
    crew();
    link(".squad/decisions.md", write(".git/config", "[remote]"));
    link(".squad/routing.md", Path.of("gone.md"));
    link(".squad/config.json", Path.of("config.json"));
    assertThat(presets.find("Crew").sharedContext()).isEmpty();
    assertThat(presets.list().problems())
        .map(Presets.Problem::path)
        .containsExactlyInAnyOrder(
            ".squad/decisions.md", ".squad/routing.md", ".squad/config.json");
  }

  @Test
  void teamRootIsFollowedOnlyInsideTheProject() throws IOException {
    crew();
    write("../outside/.squad/team.md", "# Theirs\n" + HEADER + "| Eve | Spy |");
    write("shared/.squad/team.md", "# Shared\n" + HEADER + "| Sam | Dev |");
    write("shared/.squad/agents/sam/charter.md", "Share.");

    for (String root : List.of(".", ".squad", "", project.toString())) {
      write(".squad/config.json", "{\"teamRoot\": \"" + root + "\"}");
      assertThat(names(Preset.Source.REPO)).containsExactly("Crew");
      assertThat(problems()).isEmpty();
    }
    for (String root : List.of("shared", "./shared/.squad")) {
      write(".squad/config.json", "{\"teamRoot\": \"" + root + "\"}");
      assertThat(member("Shared", "Sam").prompt()).isEqualTo("Share.");
    }
    for (String root : List.of("../outside", outside.toString(), "C:\\\\Users\\\\team")) {
      write(".squad/config.json", "{\"teamRoot\": \"" + root + "\"}");
      assertThat(names(Preset.Source.REPO)).containsExactly("Crew");
      assertOneProblem(".squad/config.json", "teamRoot", "outside the project");
    }
  }

  @Test
  void deletingASquadRemovesItsFolderAndNotWhatItsLinksLeadTo() throws IOException {
    crew();
    Path kept = write("../outside/kept.md", "Kept.");
    link(".squad/log", outside);
    assertThat(presets.delete(Preset.Source.REPO, "Cre")).isFalse();
    assertThat(presets.delete(Preset.Source.USER, "Crew")).isFalse();
    assertThat(presets.delete(Preset.Source.REPO, "CREW")).isTrue();
    assertThat(project).isEmptyDirectory();
    assertThat(kept).hasContent("Kept.");
  }

  @Test
  void deletingAnythingButARealSquadFolderIsRefused() throws IOException {
    Path agent = write(".claude/agents/a.md", "---\nname: a\n---\nWork.");
    Path page = write("docs/team.md", "# Crew\n" + HEADER + "| Ada | Lead |");
    assertNotDeleted("Claude agents");

    link(".squad", Path.of("docs"));
    assertNotDeleted("Crew");

    Files.delete(project.resolve(".squad"));
    write(".squad/config.json", "{\"teamRoot\": \"docs\"}");
    assertNotDeleted("Crew");
    assertThat(List.of(agent, page)).allMatch(Files::exists);
  }

  @Test
  void aSquadOutsideTheProjectIsNotDeleted() throws IOException {
    Path page = write("../outside/.squad/team.md", "# Crew\n" + HEADER + "| Ada | Lead |");
    link(".squad", page.getParent());
    assertThat(presets.delete(Preset.Source.REPO, "Crew")).isFalse();
    assertThat(page).exists();
  }

  private void assertNotDeleted(String name) {
    assertThat(presets.list().presets()).noneMatch(Preset::deletable);
    assertThatThrownBy(() -> presets.delete(Preset.Source.REPO, name))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("is not a .squad or .ai-team folder really inside the project");
  }

  @Test
  void workersAndEntriesAreCounted() throws IOException {
    for (int i = 100; i < 151; i++) {
      write(".claude/agents/" + i + ".md", "---\nname: n" + i + "\n---\nWork.");
    }
    assertThat(workers("Claude agents")).hasSize(50);
    assertOneProblem(".claude/agents", "at most 50 workers", "150.md");

    for (int i = 0; i < 950; i++) {
      write(".claude/agents/" + i + ".txt", "");
    }
    assertOneProblem(".claude/agents", "limit of 1000 entries");
  }

  @Test
  void rowsNestingAndProblemsAreCounted() throws IOException {
    crew();
    write(".squad/config.json", "{\"a\":" + "[".repeat(100_000));
    assertOneProblem(".squad/config.json", "nesting");

    write(".squad/config.json", "{\"a\":" + "[".repeat(32) + "]".repeat(32) + "}");
    assertOneProblem(".squad/config.json", "limit of 32");
    write(".squad/config.json", "{\"a\":" + "[".repeat(31) + "]".repeat(31) + "}");
    assertThat(problems()).isEmpty();

    roster("| Ada | Lead |\n".repeat(1001));
    assertOneProblem(".squad/team.md", "limit of 1000 rows");

    roster("| Ada | Lead |");
    for (int i = 0; i < 150; i++) {
      write(".claude/agents/" + i + ".md", "");
    }
    assertThat(problems()).hasSize(101).last().asString().contains("after the first 100");
  }

  /** A pattern that backtracks would overflow the stack on these, or not finish. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[", "[a](", " ", "_", "*", "`", "<!--", "#", "'", "\\", ":", "|", "-", ".md", " #", "&#"
      })
  @Timeout(60)
  @Tag("heavy")
  void longRunsOfOneMarkAreRead(String mark) throws IOException {
    int length = Boolean.getBoolean("muster.sweep") ? 100_000 : 10_000;
    String run = "a" + mark.repeat(length / mark.length()) + "b";
    write(
        ".squad/team.md",
        "# Crew\n## "
            + run
            + "\n"
            + HEADER
            + "| Ada | "
            + run
            + " | "
            + run
            + " |\n\nmode: "
            + run);
    charter("ada", "## Model\nPreferred: " + run + "\n" + run);
    write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: '"
            + run.substring(length * 7 / 10)
            + "\ntools: >\n "
            + run.substring(length * 7 / 10).replace("\n", "\n ")
            + "\n---\n");
    assertThat(workers("Claude agents")).containsExactly("a");
    assertThat(workers("Crew")).containsExactly("Ada");
  }
}
