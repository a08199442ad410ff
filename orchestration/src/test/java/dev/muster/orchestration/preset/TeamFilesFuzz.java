package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.core.MusterException;
import dev.muster.orchestration.team.domain.Team;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The input is a project's files: for each a form feed, its path, a line feed and its bytes. */
public final class TeamFilesFuzz {
  private static final String USER = "user.json";

  /** Only these are written, so that an input cannot choose where. */
  private static final List<String> PATHS =
      List.of(
          USER,
          ".squad/team.md",
          ".squad/config.json",
          ".squad/muster.json",
          ".squad/routing.md",
          ".squad/decisions.md",
          ".squad/casting/registry.json",
          ".squad/agents/ada/charter.md",
          ".squad/agents/bo/charter.md",
          ".ai-team/team.md",
          ".claude/agents/a.md",
          ".claude/agents/b.md",
          ".github/agents/a.agent.md",
          ".opencode/agent/a.md",
          ".gemini/agents/sub/a.md",
          ".codex/agents/a.toml");

  private TeamFilesFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path scratch = Path.of(System.getProperty("fuzz.scratch", "target"));
    Path project = Files.createTempDirectory(scratch, "teams");
    try {
      write(new String(input, ISO_8859_1), project);
      check(project);
    } finally {
      try (Stream<Path> files = Files.walk(project)) {
        files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      }
    }
  }

  private static void write(String input, Path project) throws IOException {
    for (String path : PATHS) {
      int at = input.indexOf("\f" + path + "\n");
      if (at >= 0) {
        Files.createDirectories(project.resolve(path).getParent());
        String content = input.substring(at + path.length() + 2).split("\f", 2)[0];
        Files.writeString(project.resolve(path), content, ISO_8859_1);
      }
    }
  }

  private static void check(Path project) throws IOException {
    Presets presets = Presets.of(project).withUserFile(project.resolve(USER));
    Presets.Listing listing = presets.list();
    for (Presets.Problem problem : listing.problems()) {
      String message = problem.message();
      assertTrue(message.length() < 2000 && message.matches("\\P{Cc}++"), message);
    }
    Optional<Team> last =
        listing.presets().stream()
            .filter(preset -> preset.source() != Preset.Source.BUILT_IN)
            .map(Preset::team)
            .reduce((earlier, later) -> later);
    if (last.isPresent()) {
      assertEquals(last.get(), presets.find(last.get().name()));
      survivesSaving(last.get(), presets);
    }
  }

  private static void survivesSaving(Team team, Presets presets) throws IOException {
    Path file = presets.userFile();
    byte[] before = Files.exists(file) ? Files.readAllBytes(file) : null;
    try {
      presets.save(team);
    } catch (MusterException refused) {
      assertTrue(refused.getMessage().contains("is left as it is"), refused.getMessage());
      assertArrayEquals(before, Files.readAllBytes(file));
      return;
    }
    assertEquals(team, presets.find(team.name()), "once saved");
  }
}
