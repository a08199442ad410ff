package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserTeamsTest extends TeamFilesFixture {
  private static String sample() throws IOException {
    try (InputStream in = UserTeamsTest.class.getResourceAsStream("teams-v1.json")) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void theFirstVersionsSampleOpensWhole() throws IOException {
    write(userFile.toString(), sample());
    assertThat(presets.find("Café crew")).isEqualTo(cafe());
    assertThat(presets.find("Solo"))
        .isEqualTo(Team.builder("Solo").worker(Member.of("one", "")).build());
    assertThat(problems()).isEmpty();

    presets.save(cafe());
    assertThat(Files.readString(userFile)).isEqualTo(sample());
  }

  @Test
  void savesReplacesAndDeletes() {
    assertThat(presets.delete(Preset.Source.USER, "A")).isFalse();
    assertThat(names(Preset.Source.USER)).isEmpty();
    assertThat(userFile.getParent()).doesNotExist();

    presets.save(solo("A"));
    presets.save(solo("B"));
    presets.save(cafe().withName("a"));
    assertThat(names(Preset.Source.USER)).containsExactly("a", "B");
    assertThat(presets.find("A")).isEqualTo(cafe().withName("a"));

    assertThat(presets.delete(Preset.Source.USER, "A")).isTrue();
    assertThat(presets.delete(Preset.Source.USER, "A")).isFalse();
    assertThat(names(Preset.Source.USER)).containsExactly("B");
  }

  @Test
  void punctuationMattersOnlyWhereItTellsTeamsApart() {
    presets.save(solo("C++ team"));
    assertThat(presets.find("c-team").name()).isEqualTo("C++ team");
    presets.save(solo("C# team"));
    assertThat(presets.find("c# TEAM").name()).isEqualTo("C# team");
    assertThatThrownBy(() -> presets.find("c-team"))
        .hasMessageContaining("any of: C++ team, C# team");
    assertThat(presets.find("implement-and-challenge")).isEqualTo(Teams.implementAndChallenge());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "\0\0\0\0",
        "[]",
        "{}",
        "{\"version\": 1}",
        "{\"version\": 1, \"teams\": [{\"name\": \"Mine\"",
        "{\"version\": 1, \"teams\": {}}",
        "{\"version\": 1, \"teams\": [], \"teams\": []}",
        "{\"version\": 1, \"teams\": []} {}",
        "{\"version\": 1e999999999, \"teams\": []}",
        "{\"version\": 2, \"teams\": []}"
      })
  void aCorruptOrNewerFileIsNamedAndNeverOverwritten(String text) throws IOException {
    crew();
    write(userFile.toString(), text);
    assertOneProblem(userFile.toString(), "your teams cannot be read");
    assertThat(workers("Crew")).containsExactly("Ada");
    assertThatThrownBy(() -> presets.find("Mine")).hasMessageContaining(userFile.toString());
    assertThatThrownBy(() -> presets.save(solo("New")))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining(userFile.toString());
    assertThatThrownBy(() -> presets.delete(Preset.Source.USER, "Mine"))
        .isInstanceOf(MusterException.class);
    assertThat(Files.readString(userFile)).isEqualTo(text);
  }

  @Test
  void oneBadTeamHidesNoOtherAndSurvivesASave() throws IOException {
    write(userFile.toString(), sample().replace("\"orchestrator\",", "\"turbo\","));
    presets.save(solo("New"));
    assertThat(names(Preset.Source.USER)).containsExactly("Solo", "New");
    assertOneProblem(userFile.toString(), "Café crew", "turbo");

    Files.writeString(userFile, Files.readString(userFile).replace("turbo", "ORCHESTRATOR"));
    assertThat(presets.find("Café crew")).isEqualTo(cafe());
  }

  @Test
  void numbersThatASaveDoesNotConcernKeepTheirValues() throws IOException {
    write(userFile.toString(), "{\"version\": 1, \"x\": [1.10, 1e99999], \"teams\": []}");
    presets.save(solo("New"));
    assertThat(userFile).content(UTF_8).contains("1.10,", "1E+99999");
  }

  @Test
  void aFieldThatMeansNothingIsReported() throws IOException {
    write(
        userFile.toString(),
        sample().replace("\"name\": \"one\"", "\"NAME\": \"one\", \"command\": \"make\""));
    assertThat(workers("Solo")).containsExactly("one");
    assertOneProblem(userFile.toString(), "Solo", "'command'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Implement & Challenge", "IMPLEMENT & challenge", "implement-and-challenge"})
  void aBuiltInTeamStaysAndTheClashIsReported(String name) throws IOException {
    assertThatThrownBy(() -> presets.save(solo(name))).hasMessageContaining("built-in");
    assertThatThrownBy(() -> presets.export(solo(name))).hasMessageContaining("built-in");
    assertThatThrownBy(() -> presets.delete(Preset.Source.BUILT_IN, name))
        .hasMessageContaining("built-in");

    write(userFile.toString(), sample().replace("Solo", name));
    write(".squad/team.md", "# " + name + "\n" + HEADER + "| Ada | Lead |");
    charter("ada", "Lead.");
    assertThat(presets.find(name)).isEqualTo(Teams.implementAndChallenge());
    assertThat(presets.list().problems())
        .allMatch(problem -> problem.message().contains("named like the built-in team"))
        .map(Presets.Problem::path)
        .containsExactly(userFile.toString(), ".squad");

    assertThat(presets.delete(Preset.Source.USER, name)).isTrue();
    assertThat(presets.delete(Preset.Source.REPO, name)).isTrue();
    assertThat(problems()).isEmpty();
  }

  @Test
  void aRepositoryCannotTakeOverTheNameOfAUsersTeam() throws IOException {
    crew();
    presets.save(solo("crew"));
    assertThat(presets.find("Crew")).isEqualTo(solo("crew"));
    assertOneProblem(".squad", "named like the user team");
  }

  @Test
  void aLinkedFileStaysLinkedAndKeepsItsPermissions() throws IOException {
    Path real = write("../outside/dotfiles.json", sample());
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
    link(userFile.toString(), real);
    presets.save(solo("New"));
    assertThat(userFile).isSymbolicLink();
    assertThat(real).content(UTF_8).contains("New", "Solo");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-------");
  }

  @Test
  void aSaveThatCouldNotBeReadBackIsRefused() {
    presets.save(solo("Small"));
    Team huge = Team.builder("Huge").worker(Member.of("one", "x".repeat(16 << 20))).build();
    assertThatThrownBy(() -> presets.save(huge)).hasMessageContaining("16 MiB");
    assertThat(names(Preset.Source.USER)).containsExactly("Small");
  }

  @Test
  @Timeout(120)
  @Tag("heavy")
  void processesAndThreadsThatSaveAtOnceLoseNothing() throws Exception {
    List<Process> children = List.of(saver("a", 40), saver("b", 40));
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      for (Process child : children) {
        assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("ready");
      }
      for (Process child : children) {
        child.getOutputStream().close();
      }
      List<Future<?>> saves = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        Team team = solo("c" + i);
        saves.add(threads.submit(() -> Presets.of(project).withUserFile(userFile).save(team)));
      }
      for (Future<?> save : saves) {
        save.get();
        assertThat(problems()).isEmpty();
      }
      for (Process child : children) {
        assertThat(child.waitFor()).isZero();
      }
      assertThat(names(Preset.Source.USER)).hasSize(120);
    } finally {
      threads.shutdownNow();
      children.forEach(Process::destroyForcibly);
    }
  }

  @Test
  @Timeout(120)
  @Tag("heavy")
  void aKillLosesNoSaveThatReturnedAndBlocksNoLaterOne() throws Exception {
    Process child = saver("a", 900);
    List<String> saved;
    try {
      child.getOutputStream().close();
      saved = child.inputReader(UTF_8).lines().skip(1).limit(20).toList();
    } finally {
      child.destroyForcibly().waitFor();
    }
    write(
        userFile.resolveSibling(".muster-killed.tmp").toString(),
        "half a draft, longer than what follows".repeat(10_000));
    presets.save(solo("After"));
    assertThat(saved).hasSize(20);
    assertThat(names(Preset.Source.USER)).containsAll(saved).contains("After");
    assertThat(problems()).isEmpty();
  }

  private Process saver(String prefix, int count) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Saver.class.getName(),
            userFile.toString(),
            prefix,
            String.valueOf(count))
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Once its input ends, saves teams and prints each one's name. */
  static final class Saver {
    private Saver() {}

    public static void main(String[] arguments) throws IOException {
      Presets presets = Presets.of(Path.of("")).withUserFile(Path.of(arguments[0]));
      System.out.println("ready");
      System.in.transferTo(OutputStream.nullOutputStream());
      for (int i = 0; i < Integer.parseInt(arguments[2]); i++) {
        presets.save(solo(arguments[1] + i));
        System.out.println(arguments[1] + i);
      }
    }
  }

  @Test
  void ofTwoTeamsWithOneNameTheListedOneIsReplacedAndDeleted() throws IOException {
    write(
        userFile.toString(),
        """
        {"version": 1, "teams": [
          {"name": "Twin", "mode": "unheard-of", "workers": [{"name": "broken"}]},
          {"name": "twin", "workers": [{"name": "listed"}]},
          {"name": "Twin", "workers": [{"name": "hidden"}]}]}
        """);
    assertThat(workers("Twin")).containsExactly("listed");
    presets.save(solo("Twin"));
    assertThat(Files.readString(userFile)).contains("broken", "hidden").doesNotContain("listed");

    assertThat(presets.delete(Preset.Source.USER, "Twin")).isTrue();
    assertThat(workers("Twin")).containsExactly("hidden");
    assertThat(Files.readString(userFile)).contains("broken");
  }
}
