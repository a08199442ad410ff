package dev.muster.orchestration.preset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SquadTest extends TeamFilesFixture {
  @Test
  void readsTheNameRosterChartersAndContextOfAFolderThatWasRenamed() throws IOException {
    write(
        ".squad/team.md",
        """
        # Night Shift

        > Keeps the lights on

        ## Coordinator

        | Name | Role | Notes |
        |---|---|---|
        | Boss | Routes work | |

        ## Members

        | Name | Role | Charter | Status |
        |------|------|---------|--------|
        | Moth | Lead | `.ai-team/agents/moth/charter.md` | ✅ Active |
        | Bat | Tester | `.ai-team/agents/bat/charter.md` | ✅ Active |
        | Scribe | Session Logger | `.ai-team/agents/scribe/charter.md` | 📋 Silent |
        | Ralph | Work Monitor | — | 🔄 Monitor |

        | Name | Label |
        |---|---|
        | Urgent | red |

        ## Reserves

        | Name | Role |
        |---|---|
        | Owl | Spare |
        """);
    charter("moth", "# Moth\n\nFind the light.\n");
    charter("bat", "Listen.");
    charter("scribe", "Write it down.");
    charter("owl", "Wait.");
    write(".squad/routing.md", "Tests go to Bat.\n");
    write(".squad/decisions.md", "We use tabs.\n");

    assertThat(presets.find("night shift"))
        .isEqualTo(
            Team.builder("Night Shift")
                .mode(Team.Mode.REFLECT)
                .worker(Member.of("Moth", "# Moth\n\nFind the light.").withDescription("Lead"))
                .worker(Member.of("Bat", "Listen.").withDescription("Tester"))
                .routing("Tests go to Bat.")
                .sharedContext("We use tabs.")
                .build());
    assertThat(problems()).isEmpty();
  }

  @Test
  void readsTheFormerFolderOnlyIfThereIsNoCurrentOne() throws IOException {
    write(".ai-team/team.md", "# Old\n" + HEADER + "| Ada | Lead | |");
    write(".ai-team/agents/ada/charter.md", "Old charter.");
    assertThat(member("Old", "Ada").prompt()).isEqualTo("Old charter.");

    roster("| Ada | Lead | .ai-team/agents/ada/charter.md |");
    charter("ada", "New charter.");
    assertThat(names(Preset.Source.REPO)).containsExactly("Crew");
    assertThat(member("Crew", "Ada").prompt()).isEqualTo("New charter.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".squad/agents/x1/charter.md",
        "`.squad/agents/x1/charter.md`",
        "[charter](agents/x1/charter.md)",
        "[`charter.md`](./agents/x1/charter.md#top \"Hers\")",
        "[charter](/.squad/agents/x1/charter.md)",
        ".squad\\agents\\x1\\charter.md",
        ".ai-team/Agents/X1/CHARTER.md",
        "agents/x1/",
        "docs/her charter.md"
      })
  void followsTheCharterCell(String cell) throws IOException {
    roster("| Ada | Lead | " + cell + " | Active |");
    charter("x1", "The one named.");
    write("docs/her charter.md", "The one named.");
    charter("ada", "The other.");
    assertThat(member("Crew", "Ada").prompt()).isEqualTo("The one named.");
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-", "—", "N/A", "see below", "`.squad/agents/gone/charter.md`"})
  void findsTheFolderByNameWhateverItsCaseAndHyphens(String cell) throws IOException {
    roster("| Mary Jane | Lead | " + cell + " | Active |", "| Git-Dude | Git | " + cell + " | |");
    charter("mary-jane", "Hers.");
    charter("GitDude", "His.");
    assertThat(presets.find("Crew").workers()).map(Member::prompt).containsExactly("Hers.", "His.");
    assertThat(problems()).isEmpty();
  }

  @Test
  void aRowWithNoCharterWorksFromItsRoleAndIsReported() throws IOException {
    roster("| Ada | Lead | — | Active |");
    assertThat(member("Crew", "Ada").prompt()).isEqualTo("You are Ada. Your role: Lead");
    assertOneProblem(".squad/team.md", "Ada has no charter");

    charter("ada", "\n");
    assertThat(member("Crew", "Ada").prompt()).isEqualTo("You are Ada. Your role: Lead");
    assertOneProblem(".squad/agents/ada/charter.md", "it is empty");
  }

  @Test
  void withNoTableTheFoldersAreTheRoster() throws IOException {
    write(".squad/team.md", "# Crew\n\n## Labels\n\n| Name | Colour |\n|---|---|\n| bug | red |\n");
    for (String folder :
        List.of("zed", "ada", "scribe", "fact-checker", "Rai", "_alumni/eve", "old")) {
      charter(folder, "- **Role:** Builder");
    }
    write(".squad/agents/README.md", "About them.");
    write(".squad/casting/registry.json", "{\"agents\": {\"old\": {\"status\": \"retired\"}}}");
    assertThat(workers("Crew")).containsExactly("ada", "zed");
    assertThat(member("Crew", "ada").description()).isEqualTo("Builder");
    assertThat(problems()).isEmpty();

    Files.delete(project.resolve(".squad/team.md"));
    assertThat(workers("Squad")).containsExactly("ada", "zed");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "| 📋 **SCRIBE** | Memory | | Active |",
        "| Ralph (monitor) | Queue | | Active |",
        "| Rai | RAI Reviewer | | Active |",
        "| Fact Checker | Verifier | | Active |",
        "| Squad | Routes work | | Active |",
        "| Danny | Coordinator | | Active |",
        "| @copilot | Coding Agent | — | 🤖 Coding Agent |",
        "| Pat | Product Owner | — | 👤 Human |",
        "| Pat | Human — Product Owner | — | Active |",
        "| Pat | Product Owner (human) | — | Active |",
        "| Bob | Dev | | 🪦 Retired |",
        "| ~~Bob~~ | Dev | | |",
        "| Bob | Dev | `.squad/agents/_alumni/bob/charter.md` | |",
        "| Eve | Dev | `.squad/agents/eve/charter.md` | Active |",
        "<!-- | Bob | Dev | | Active | -->"
      })
  void leavesOutThoseWhoAreNotWorkers(String row) throws IOException {
    roster(row, "| Ada | Human Factors Engineer | | Active |");
    charter("ada", "Lead.");
    charter("_alumni/eve", "Gone.");
    assertThat(workers("Crew")).containsExactly("Ada");
    assertThat(problems()).isEmpty();
  }

  @Test
  void joinsTheTablesOfSubsectionsButForPeople() throws IOException {
    String table = "\n| Name | Role |\n|---|---|\n";
    write(
        ".squad/team.md",
        "# Crew\n## Members\n### Back"
            + table
            + "| Ada | a |\n### Humans"
            + table
            + "| Pat | b |\n### Front"
            + table
            + "| Zed | c |");
    assertThat(workers("Crew")).containsExactly("Ada", "Zed");
  }

  @ParameterizedTest
  @CsvSource({
    "mode: broadcast, BROADCAST",
    "**Mode:** Sequential, SEQUENTIAL",
    "- **MODE**: `orchestrator` (one pass), ORCHESTRATOR",
    "mode: orchestrator-reflect, REFLECT",
    "<!-- mode: broadcast -->, REFLECT",
    "Dark mode: sequential, REFLECT"
  })
  void aModeLinePicksTheMode(String line, Team.Mode mode) throws IOException {
    crew();
    write(".squad/team.md", "# Crew\n" + line + "\n" + HEADER + "| Ada | Lead |");
    assertThat(presets.find("Crew").mode()).isEqualTo(mode);
    assertThat(problems()).isEmpty();
  }

  @Test
  void anUnknownModeIsReported() throws IOException {
    crew();
    write(".squad/team.md", "# Crew\nmode: turbo\n" + HEADER + "| Ada | Lead |");
    assertThat(presets.find("Crew").mode()).isEqualTo(Team.Mode.REFLECT);
    assertOneProblem(".squad/team.md", "'turbo'", "broadcast");
  }

  @Test
  void aModelComesFromTheOverridesThenTheDefaultThenTheCharter() throws IOException {
    roster("| Ada Lee | a |", "| Bob | b |", "| Cy | c |", "| Di | d |");
    charter("ada-lee", "## Model\n- **Preferred:** own-1");
    charter("bob", "## Model\n- **Preferred:** `own-2` (for code)");
    charter("cy", "## Model\n- **Preferred:** auto");
    charter("di", "## Stack\n- **Preferred:** Plain HTML");
    assertThat(models()).containsExactly("own-1", "own-2", "", "");

    String overrides = "\"agentModelOverrides\": {\"ada-lee\": \"over-1\", \"DI\": \"auto\"}";
    write(".squad/config.json", "{\"defaultModel\": \"auto\", " + overrides + "}");
    assertThat(models()).containsExactly("over-1", "own-2", "", "");

    write(".squad/config.json", "// ours\n{\"DefaultModel\": \"usual-1\", " + overrides + ",}");
    assertThat(models()).containsExactly("over-1", "usual-1", "usual-1", "");
    assertThat(problems()).isEmpty();
  }

  private List<String> models() {
    return presets.find("Crew").workers().stream().map(one -> one.model().orElse("")).toList();
  }

  @Test
  void aBrokenConfigIsReportedAndTheTeamLoads() throws IOException {
    crew();
    write(".squad/config.json", "{\n\"defaultModel\": ");
    assertThat(workers("Crew")).containsExactly("Ada");
    assertOneProblem(".squad/config.json", "not valid JSON at line 2");
  }

  @Test
  void aLongCharterIsWhole() throws IOException {
    crew();
    String charter = "0123456789".repeat(2000);
    charter("ada", charter);
    assertThat(member("Crew", "Ada").prompt()).isEqualTo(charter);
    assertThat(problems()).isEmpty();
  }

  @Test
  void longDecisionsAreCutAtTheLimitAndReported() throws IOException {
    crew();
    write(".squad/decisions.md", "x".repeat(50_000));
    assertThat(presets.find("Crew").sharedContext()).hasSize(50_000);
    assertThat(problems()).isEmpty();

    write(".squad/decisions.md", "first" + "x".repeat(99_991) + "last");
    assertThat(presets.find("Crew").sharedContext())
        .hasSizeBetween(49_900, 50_000)
        .startsWith("first")
        .contains("characters left out")
        .endsWith("last");
    assertOneProblem(".squad/decisions.md", "100000 characters", "limit of 50000");
  }

  @Test
  void anEmptyRosterIsNoTeamAndSaysWhy() throws IOException {
    roster();
    charter("ada", "Not on the roster.");
    assertThat(names(Preset.Source.REPO)).isEmpty();
    assertOneProblem(".squad/team.md", "the roster is empty");
    assertThatThrownBy(() -> presets.find("crew"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("Implement & Challenge", ".squad/team.md", "the roster is empty");

    roster("| Scribe | Logger | | |");
    assertOneProblem(".squad/team.md", "no workers");
  }

  @Test
  void aBadRowCostsOnlyItself() throws IOException {
    roster("| Ada | a |", "| ADA | b |", "| " + "n".repeat(101) + " | c |", "| Orchestrator | d |");
    charter("ada", "Lead.");
    assertThat(workers("Crew")).containsExactly("Ada", "Orchestrator");
    assertThat(problems())
        .anyMatch(problem -> problem.contains("a second member is named 'ADA'"))
        .anyMatch(problem -> problem.contains("at most 100 characters"));
  }

  @Test
  void inOrchestratorModeItsOrchestratorHasTools() throws IOException {
    write(".squad/team.md", "# Crew\nmode: orchestrator\n" + HEADER + "| Ada | Lead |");

    assertThat(presets.find("Crew").orchestrator().tools()).isTrue();
  }

  @Test
  void aTeamThatIsNotFoundSaysWhyWhateverItIsCalled() throws IOException {
    roster("| A | |", "| B | |", "| C | |", "| D | |");
    write(".squad/muster.json", "{\"version\": 1, \"approver\": \"Nobody\"}");

    for (String name : List.of("crew", "squad")) {
      assertThatThrownBy(() -> presets.find(name))
          .hasMessageContaining(".squad/muster.json: there is no team: the approver 'Nobody'");
    }
  }

  @Test
  void aTeamThatIsListedIsNoReasonWhyAnotherIsNot() throws IOException {
    roster("| Ada | Lead |");

    assertThatThrownBy(() -> presets.find("other")).hasMessageNotContaining("charter");
    assertThat(presets.list().problemsOf(presets.find("crew"))).hasSize(1);
    assertThat(presets.list().problemsOf(Teams.prReviewSquad())).isEmpty();
  }
}
