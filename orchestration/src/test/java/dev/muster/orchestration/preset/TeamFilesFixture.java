package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project, a folder outside it, and a place for the user's file. */
abstract class TeamFilesFixture {
  static final String HEADER =
      "## Members\n\n| Name | Role | Charter | Status |\n|---|---|---|---|\n";

  Path project;
  Path outside;
  Path userFile;
  Presets presets;

  @BeforeEach
  void makeFolders(@TempDir Path temporary) throws IOException {
    Path root = temporary.toRealPath();
    project = Files.createDirectory(root.resolve("project"));
    outside = Files.createDirectory(root.resolve("outside"));
    userFile = root.resolve("config/muster/teams.json");
    presets = Presets.of(project).withUserFile(userFile);
  }

  Path write(String path, String text) throws IOException {
    return write(path, text.getBytes(UTF_8));
  }

  Path write(String path, byte[] bytes) throws IOException {
    Path file = project.resolve(path).normalize();
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes);
  }

  void link(String path, Path target) throws IOException {
    Files.createDirectories(project.resolve(path).getParent());
    Files.createSymbolicLink(project.resolve(path), target);
  }

  /** A Squad called Crew, with these rows. */
  void roster(String... rows) throws IOException {
    write(".squad/team.md", "# Crew\n\n" + HEADER + String.join("\n", rows) + "\n");
  }

  void charter(String folder, String text) throws IOException {
    write(".squad/agents/" + folder + "/charter.md", text);
  }

  /** A Squad called Crew, whose one worker is Ada. */
  void crew() throws IOException {
    roster("| Ada | Lead | | Active |");
    charter("ada", "Lead well.");
  }

  List<String> workers(String team) {
    return presets.find(team).workers().stream().map(Member::name).toList();
  }

  Member member(String team, String name) {
    return presets.find(team).member(name).orElseThrow();
  }

  List<String> names(Preset.Source source) {
    return presets.list().presets().stream()
        .filter(preset -> preset.source() == source)
        .map(preset -> preset.team().name())
        .toList();
  }

  List<String> problems() {
    return presets.list().problems().stream()
        .map(one -> one.path() + ": " + one.message())
        .toList();
  }

  void assertOneProblem(String path, String... words) {
    assertThat(problems()).singleElement().asString().startsWith(path + ": ").contains(words);
  }

  static Team solo(String name) {
    return Team.builder(name).worker(Member.of("one", "Work.")).build();
  }

  /** A team with nothing left at its default. */
  static Team cafe() {
    return Team.builder("Café crew")
        .mode(Team.Mode.ORCHESTRATOR)
        .worktrees(Team.Worktrees.FULLY_ISOLATED)
        .maxIterations(7)
        .passScore(0.75)
        .orchestrator(
            Member.of("Chef", "Plan the menu.")
                .withDescription("runs the kitchen")
                .withModel("large-1"))
        .evaluator(Member.of("Critic", "Score the meal.").withoutTools())
        .worker(
            Member.of("Baker", "Bake.\nThen say \"done\".\n")
                .withDescription("bakes")
                .withModel("small-2"))
        .worker(Member.of("Taster", "Taste it.").withDescription("tastes").withoutTools())
        .approver("Taster")
        .routing("Bread goes to the baker.")
        .sharedContext("No nuts.")
        .build();
  }
}
