package dev.muster.orchestration.workspace.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFoldersTest {
  @TempDir Path temp;

  @Test
  void everyFolderOfARepositorySharesOneAndANamesakeDoesNot() throws IOException {
    Path root = Files.createDirectories(temp.resolve("one/app/.git")).getParent();
    Path state = StateFolders.forProject(root);
    assertThat(StateFolders.forProject(root.resolve("src"))).isEqualTo(state);
    assertThat(StateFolders.forProject(temp.resolve("two/app"))).isNotEqualTo(state);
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
        StateFolders.forProject(
            temp,
            Map.of(variable, temp.resolve("set").toString()),
            os,
            temp.resolve("home").toString());
    assertThat(state.getParent()).isEqualTo(temp.resolve(parent).resolve("muster"));
  }
}
