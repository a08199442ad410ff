package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest extends TeamFilesFixture {
  private static final List<String> PIECES =
      List.of(
          "a",
          "B",
          "é",
          "名",
          "🚀",
          " ",
          "  ",
          "|",
          "*",
          "_",
          "`",
          "#",
          "\\",
          "&",
          "&#65;",
          "&amp;",
          "-",
          "—",
          "<!--",
          "-->",
          "[x](y)",
          "~~",
          "../",
          "@",
          ":tada:",
          "Scribe",
          "Members",
          "human",
          "CON",
          "mode: broadcast",
          "(retired)",
          "\u00a0");
  private static final List<String> LINES =
      List.of("\n", "\r\n", "\t", "\uFEFF", "```", "\n## Model\n- **Preferred:** m-1\n");

  @Test
  void everyFieldReadsBack() {
    assertThat(presets.export(cafe())).isEqualTo(project.resolve(".squad"));
    assertThat(presets.find("Café crew")).isEqualTo(cafe());
    assertThat(problems()).isEmpty();
    assertThat(project.resolve(".squad/team.md"))
        .content(UTF_8)
        .isEqualTo(
            """
            # Café crew

            mode: orchestrator

            ## Members

            | Name | Role | Charter | Status |
            |---|---|---|---|
            | Baker | bakes | `.squad/agents/baker/charter.md` | Active |
            | Taster | tastes | `.squad/agents/taster/charter.md` | Active |
            """);
  }

  @Test
  void theBuiltInTeamsReadBackUnderOtherNames() {
    for (Team team : Teams.builtIn()) {
      presets.export(team.withName("Ours"));
      assertThat(presets.find("Ours")).isEqualTo(team.withName("Ours"));
      assertThat(presets.delete(Preset.Source.REPO, "Ours")).isTrue();
    }
  }

  @Test
  @Tag("heavy")
  void anyTextReadsBackFromAFolderAndFromTheUsersFile() {
    Random random = new Random(7);
    List<String> any = Stream.concat(PIECES.stream(), LINES.stream()).toList();
    for (int round = 0; round < 60; round++) {
      Team.Builder builder =
          Team.builder(name(random)).routing(text(random, any)).sharedContext(text(random, any));
      Stream.generate(() -> name(random))
          .limit(4)
          .collect(Collectors.toMap(Names::key, name -> name, (one, other) -> one, TreeMap::new))
          .values()
          .forEach(
              name -> {
                Member worker =
                    Member.of(name, text(random, any)).withDescription(text(random, any));
                builder.worker(
                    random.nextBoolean() ? worker : worker.withModel("m-" + random.nextInt(9)));
              });
      Team team = builder.build();

      presets.export(team);
      assertThat(presets.find(team.name())).isEqualTo(team);
      assertThat(presets.delete(Preset.Source.REPO, team.name())).isTrue();
      presets.save(team);
      assertThat(presets.find(team.name())).isEqualTo(team);
      assertThat(presets.delete(Preset.Source.USER, team.name())).isTrue();
    }
  }

  private static String name(Random random) {
    String name = text(random, PIECES);
    return Names.key(name).isEmpty() ? "x" : name;
  }

  private static String text(Random random, List<String> pieces) {
    return random
        .ints(random.nextInt(5), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }

  @Test
  void editsToTheFolderCount() throws IOException {
    presets.export(cafe());
    charter("baker", "Bake more.");
    Path page = project.resolve(".squad/team.md");
    Files.writeString(page, Files.readString(page) + "| Waiter | serves |\n");
    assertThat(member("Café crew", "Baker").prompt()).isEqualTo("Bake more.");
    assertThat(workers("Café crew")).containsExactly("Baker", "Taster", "Waiter");
  }

  @Test
  void aTeamIsNotRunWithoutTheRulesThatItWasWrittenWith() throws IOException {
    presets.export(cafe());
    Path rules = project.resolve(".squad/muster.json");
    String text = Files.readString(rules);

    Files.writeString(rules, text.replace("\"version\": 1", "\"version\": 2"));
    assertOneProblem(".squad/muster.json", "there is no team", "version 2");
    Files.writeString(rules, text.replace("\"approver\": \"Taster\"", "\"approver\": \"Nobody\""));
    assertOneProblem(".squad/muster.json", "there is no team", "Nobody");
    assertThat(names(Preset.Source.REPO)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {".squad", ".ai-team"})
  void aFolderThatIsThereIsLeftAlone(String folder) throws IOException {
    Path history = write(folder + "/log.md", "History.");
    assertThatThrownBy(() -> presets.export(cafe())).hasMessageContaining("already has " + folder);
    assertThat(history).hasContent("History.");
  }

  @Test
  void aTeamThatWouldNotReadBackLeavesNothingBehind() {
    Team team = Team.builder("Big").worker(Member.of("one", "x".repeat(2 << 20))).build();
    assertThatThrownBy(() -> presets.export(team))
        .hasMessageContainingAll("agents/one/charter.md", "1 MiB");
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void theManualsExample() {
    Presets presets = Presets.of(project).withUserFile(userFile);
    presets.save(
        Team.builder("Docs")
            .mode(Team.Mode.SEQUENTIAL)
            .worker(Member.of("writer", "Write the page."))
            .worker(Member.of("editor", "Cut it by a third."))
            .build());
    Team team = presets.find("docs");
    presets.export(team.withName("Our docs"));
    Presets.Listing listing = presets.list();

    assertThat(listing.problems()).isEmpty();
    assertThat(listing.presets())
        .filteredOn(Preset::deletable)
        .extracting(Preset::team, Preset::source, preset -> preset.path().orElseThrow())
        .containsExactly(
            tuple(team, Preset.Source.USER, userFile.toString()),
            tuple(team.withName("Our docs"), Preset.Source.REPO, ".squad"));
  }
}
