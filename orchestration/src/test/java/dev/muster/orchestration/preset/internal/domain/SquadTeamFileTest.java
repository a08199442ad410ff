package dev.muster.orchestration.preset.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rarer ways to write a Squad's Markdown. */
class SquadTeamFileTest {
  private static final String TABLE = "| Name | Role |\n|---|---|\n| Ann | Dev |\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\nSee a | b for more.\n",
        "\n| Tool | Use |\n|---|---|\n| git | all |\n",
        "That is all.\n| Bob | Dev |\n",
        "## Others\n| Name |\n| Bob |\n",
        "### Guests\n| Name |\n| Bob |\n",
        "| Name | Role |\n| | Vacant |\n",
        "<!-- | Bob | Dev | --><!-- | Cy | Dev | -->",
        "~~~\n| Bob | Dev |\n| Cy | Dev |\n~~~\n"
      })
  void whatFollowsTheRosterIsNoPartOfIt(String after) {
    assertThat(names("## Members\n" + TABLE + after)).containsExactly("Ann");
  }

  @Test
  void aRowAfterAGapAndARowWithNoOuterPipesAreRows() {
    assertThat(names("## Members\n" + TABLE + "Bob | Dev\n\n| Cy |"))
        .containsExactly("Ann", "Bob", "Cy");
  }

  @Test
  void aSectionOfTheSameLevelEndsTheMembers() {
    assertThat(SquadTeamFile.parse("## Members\nNone yet.\n## Others\n" + TABLE).roster())
        .isEmpty();
  }

  @Test
  void aTitleIsTheSectionOnlyIfNoOtherIs() {
    assertThat(names("# Members\n" + TABLE)).containsExactly("Ann");
    assertThat(names("# Members\n" + TABLE + "## Members\n| Role | Agent |\n| Dev | Bob |"))
        .containsExactly("Bob");
  }

  @ParameterizedTest
  @CsvSource({
    "'Crew\n====', Crew",
    "'Members\n====', Members",
    "'Members\n----', ",
    "'## Crew ##', Crew",
    "'## Coordinator', ",
    "'---\nDraft\n---\n# Crew', Crew",
    "'mode: x\n---\na | b\n---\n- c\n---\n\n---\n# Crew', Crew",
    "'```\n# Code\n```\n```x``` is code\n# Crew', Crew",
    "'# R&amp;D \\* &#65; &#9999999;', R&D * A \uFFFD",
    "'# **', "
  })
  void theNameIsTheFirstHeadingThatAReaderWouldSee(String page, String name) {
    assertThat(SquadTeamFile.parse(page).name().orElse(null)).isEqualTo(name);
  }

  @Test
  void aNamePastAHundredCharactersIsCut() {
    assertThat(SquadTeamFile.parse("# " + "x".repeat(101)).name()).contains("x".repeat(97) + "...");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a|b *c* `d`", "-", "🎉 x", "Ann (retired)", "ℹ_x_", "two  spaces"})
  void anyTextSurvivesACell(String text) {
    String page = "## Members\n| Name |\n| " + SquadMarkdown.escape(text) + " |";
    RosterRow row = SquadTeamFile.parse(page).roster().orElseThrow().get(0);
    assertThat(row.name()).isEqualTo(text);
    assertThat(row.retired()).isFalse();
  }

  @Test
  void deeplyNestedFormattingIsRead() {
    for (List<String> marks : List.of(List.of("_", "_"), List.of("![", "](x)"))) {
      String cell = marks.get(0).repeat(20_000) + "Ann" + marks.get(1).repeat(20_000);
      assertThat(names("## Members\n| Name |\n| " + cell + " |"))
          .singleElement()
          .asString()
          .contains("Ann");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "**Role:**Lead",
        "__Role:__ Lead",
        "`Role:` Lead",
        "Role: `Lead`",
        "* **Role: Lead**"
      })
  void aSettingIsReadWhereverItsMarksEnd(String line) {
    assertThat(Charter.parse(line).role()).isEqualTo("Lead");
  }

  @Test
  void plainWordsAreWrittenAsTheyAre() {
    assertThat(SquadMarkdown.escape("Q&A (lead), 2nd")).isEqualTo("Q&A (lead), 2nd");
  }

  @ParameterizedTest
  @CsvSource({
    "'## Model\nSee below.\n- **Preferred:** big, for speed', big",
    "'## Model\n## Style\nPreferred: tabs', ",
    "'# Model builder\nPreferred: tabs', ",
    "'Preferred: acme-large-2 (fast)', acme-large-2",
    "'Preferred model: big when hard', big"
  })
  void aChartersPreferenceIsAModelUnderThatHeadingOrIfItLooksLikeOne(String text, String model) {
    assertThat(Charter.parse(text).model().orElse(null)).isEqualTo(model);
  }

  private static List<String> names(String page) {
    return SquadTeamFile.parse(page).roster().orElseThrow().stream().map(RosterRow::name).toList();
  }
}
