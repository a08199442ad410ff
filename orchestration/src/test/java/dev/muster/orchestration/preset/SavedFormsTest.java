package dev.muster.orchestration.preset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as editors and people really save them give the same teams as clean ones. */
class SavedFormsTest extends TeamFilesFixture {
  private static final Map<String, String> FILES =
      Map.of(
          ".squad/team.md",
              "# Café\n\nmode: sequential\n\n"
                  + HEADER
                  + "| Zoë | Lead – “boss” | agents/zoe/charter.md | Active |\n",
          ".squad/agents/zoe/charter.md", "Sois brève.\n",
          ".squad/routing.md", "Déjà vu\ngoes to Zoë.\n",
          ".squad/decisions.md", "Prices in €.\n",
          ".squad/config.json", "{\n\"defaultModel\": \"modèle-1\"\n}\n",
          ".claude/agents/a.md",
              "---\nname: rené\ndescription: >\n  naïve\n  but keen\n---\nÇa va.\nBien.\n");

  static List<Arguments> forms() {
    List<Arguments> forms = new ArrayList<>();
    for (String ending : List.of("\n", "\r\n", "\r")) {
      forms.add(Arguments.of("UTF-8", "", ending));
      for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
        forms.add(Arguments.of(charset, "\uFEFF", ending));
      }
    }
    return forms;
  }

  private List<Team> teams() {
    return presets.list().presets().stream().map(Preset::team).toList();
  }

  private void writeAll(UnaryOperator<String> path, Function<String, byte[]> save)
      throws IOException {
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      write(path.apply(file.getKey()), save.apply(file.getValue()));
    }
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("forms")
  void anyUnicodeAndLineEnding(String charset, String mark, String ending) throws IOException {
    Function<String, byte[]> save =
        text -> (mark + text.replace("\n", ending)).getBytes(Charset.forName(charset));
    writeAll(path -> path, text -> text.getBytes(UTF_8));
    presets.save(cafe());
    List<Team> clean = teams();
    assertThat(member("Café", "Zoë").description()).isEqualTo("Lead – “boss”");
    assertThat(member("Claude agents", "rené").prompt()).isEqualTo("Ça va.\nBien.");

    writeAll(path -> path, save);
    Files.write(userFile, save.apply(Files.readString(userFile)));
    assertThat(teams()).isEqualTo(clean);
    assertThat(problems()).isEmpty();
  }

  @Test
  void fileNamesInAnyCase() throws IOException {
    writeAll(path -> path, text -> text.getBytes(UTF_8));
    List<Team> clean = teams();
    project = outside;
    presets = Presets.of(project).withUserFile(userFile);
    writeAll(path -> path.toUpperCase(Locale.ROOT), text -> text.getBytes(UTF_8));
    assertThat(teams()).isEqualTo(clean);
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16LE", "UTF-16BE"})
  void otherBytesAreRefusedByNameAndNeverOverwritten(String charset) throws IOException {
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      writeAll(path -> path, text -> text.getBytes(UTF_8));
      write(file.getKey(), file.getValue().getBytes(Charset.forName(charset)));
      assertThat(problems())
          .anyMatch(one -> one.startsWith(file.getKey()) && one.endsWith("save it as UTF-8"));
    }
    presets.save(cafe());
    byte[] saved = Files.readString(userFile).getBytes(Charset.forName(charset));
    Files.write(userFile, saved);
    assertThatThrownBy(() -> presets.save(solo("New")))
        .hasMessageContainingAll(userFile.toString(), "save it as UTF-8");
    assertThat(userFile).hasBinaryContent(saved);
  }

  @Test
  void aLineAppendedInAnotherEncodingIsReported() throws IOException {
    crew();
    Path decisions = write(".squad/decisions.md", "Zoë → René\n");
    Files.write(decisions, "café".getBytes(ISO_8859_1), StandardOpenOption.APPEND);
    assertThat(presets.find("Crew").sharedContext()).isEmpty();
    assertOneProblem(".squad/decisions.md", "save it as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# Crew\n## 👥 Members\n|Name|Role|\n|:-:|--:|\n| 🏗️ Ada | ⚛️ Lead |\n| **Bob** 🧪 | _Test_ |",
        "# Crew\n## Members\n| Name | Role\n|---|---\n| Ada | Lead\n| Bob | Test",
        "# Crew\n##Members\n| Name | Role |\n|---|---|\n| **Ada ** | <b>Lead</b> |\n| Bob | Test |\n---",
        "# Crew\n## Members\n<details>\n| Name | Role |\n| Ada | Lead | <!-- gone\n| Cy | Dev | -->\n| Bob | Test |",
        "# Crew\n## Members\nName | Role\n--- | ---\nAda | Lead\nBob | Test",
        "# Crew\n## MEMBERS\n| STATUS | role | **Name** |\n|---|---|---|\n| ✅ | Lead | Ada |\n| | Test | `Bob` |",
        "# Crew #\n### Team members:\nWho we are\n\n| Agent | Role |\n|---|---|\n| Ada | Lead |\n\n| | |\n| Bob | Test |",
        "Crew\n====\nMembers\n-------\n| Name | Role |\n| Ada | Lead |\n| Name | Role |\n| Bob | Test |",
        "---\ntitle: x\n---\n```\n# Not it\n```\n#  Crew \n##\u00a0Members\n\t| Name | Role |\n\t|---|---|\n\t|\u00a0Ada\u00a0| Lead |\n\t| [Bob](agents/bob/charter.md) | Test | x |"
      })
  void anyWayOfWritingTheTable(String page) throws IOException {
    write(".squad/team.md", page);
    charter("ada", "A.");
    charter("bob", "B.");
    charter("unlisted", "C.");
    assertThat(presets.find("Crew"))
        .isEqualTo(
            Team.builder("Crew")
                .worker(Member.of("Ada", "A.").withDescription("Lead"))
                .worker(Member.of("Bob", "B.").withDescription("Test"))
                .build());
    assertThat(problems()).isEmpty();
  }
}
