package dev.muster.orchestration.workspace.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.files.internal.PortableFiles;
import dev.muster.orchestration.TestRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StateFolderLocatorTest {
  @TempDir Path temp;

  @Test
  void everyFolderOfARepositorySharesOneAndANamesakeDoesNot() throws IOException {
    Path root = Files.createDirectories(temp.resolve("one/app/.git")).getParent();
    Path state = StateFolderLocator.forProject(root);
    assertThat(StateFolderLocator.forProject(root.resolve("src"))).isEqualTo(state);
    assertThat(StateFolderLocator.forProject(temp.resolve("two/app"))).isNotEqualTo(state);
    assertThat(state).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "Linux, XDG_STATE_HOME, set",
    "Linux, HOME, set/.local/state",
    "Linux, OTHER, home/.local/state",
    "Mac OS X, OTHER, home/Library/Application Support",
    "Windows 11, LOCALAPPDATA, set"
  })
  void followsThePlatform(String os, String variable, String parent) {
    Path state =
        StateFolderLocator.forProject(
            temp,
            Map.of(variable, temp.resolve("set").toString()),
            os,
            temp.resolve("home").toString());
    assertThat(state.getParent()).isEqualTo(temp.resolve(parent).resolve("muster"));
  }

  private Path usual(Path project) {
    return StateFolderLocator.forProject(
        project, Map.of(), "Linux", temp.resolve("home").toString());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @DisabledOnOs(OS.WINDOWS)
  void aRenamedProjectKeepsItsFolder(boolean isRepository) throws IOException {
    Path project =
        isRepository
            ? TestRepository.create(temp.resolve("app")).root()
            : Files.createDirectory(temp.resolve("app"));
    Path state = Files.createDirectories(usual(project));
    StateFolderLocator.claim(state, project);
    assertThat(usual(Files.move(project, temp.resolve("renamed")))).isEqualTo(state);
    assertThat(usual(Files.createDirectory(temp.resolve("unrelated")))).isNotEqualTo(state);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void anotherRepositoryWithTheSameInodeGetsItsOwn() throws IOException {
    Path project = TestRepository.create(temp.resolve("app")).root();
    Path state = Files.createDirectories(usual(project));
    StateFolderLocator.claim(state, project);
    Path reused = Files.move(project, temp.resolve("other"));
    PortableFiles.deleteTree(reused.resolve(".git"));
    TestRepository.empty(reused).commit("Another history");
    assertThat(usual(reused)).isNotEqualTo(state);
  }

  @Test
  void withNoNoteItIsFoundByAWorktreeThatHasLostItsRepository() throws IOException {
    TestRepository project = TestRepository.create(temp.resolve("app"));
    Path state = usual(project.root());
    project.git("worktree", "add", "-q", state.resolve("worktrees/r1").toString());
    project.shell("cp -r . ../copy");
    assertThat(usual(temp.resolve("copy"))).isNotEqualTo(state);
    assertThat(usual(Files.move(project.root(), temp.resolve("renamed")))).isEqualTo(state);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aNewerNoteIsLeftAsItIs() throws IOException {
    Path project = Files.createDirectory(temp.resolve("app"));
    Path state = Files.createDirectories(usual(project));
    StateFolderLocator.claim(state, project);
    Path note = StateFolderLocator.children(state).get(0);
    assertThat(note).hasContent("muster project 1\n.");
    Files.writeString(note, "muster project 2\n.");
    StateFolderLocator.claim(state, project);
    assertThat(note).hasContent("muster project 2\n.");
  }
}
