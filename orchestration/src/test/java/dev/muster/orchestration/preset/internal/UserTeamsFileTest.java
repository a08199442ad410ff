package dev.muster.orchestration.preset.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserTeamsFileTest {
  @ParameterizedTest
  @CsvSource({
    "Linux, XDG_CONFIG_HOME, /xdg, /xdg",
    "Linux, XDG_CONFIG_HOME, relative, /user/.config",
    "Linux, XDG_CONFIG_HOME, '', /user/.config",
    "Linux, HOME, /other, /other/.config",
    "Mac OS X, XDG_CONFIG_HOME, /xdg, /xdg",
    "Mac OS X, APPDATA, /roaming, /user/Library/Application Support",
    "Windows 11, APPDATA, /roaming, /roaming"
  })
  void livesInTheConfigurationDirectory(String os, String variable, String value, String folder) {
    assertThat(UserTeamsFile.defaultFile(Map.of(variable, value), os, "/user"))
        .isEqualTo(Path.of(folder, "muster", "teams.json"));
  }

  @ParameterizedTest
  @CsvSource({
    "HOME, /other, /other/.claude",
    "CLAUDE_CONFIG_DIR, /claude, /claude",
    "CLAUDE_CONFIG_DIR, '', /user/.claude"
  })
  void theUsersAgentsAreWhereClaudeCodeKeepsThem(String variable, String value, String folder) {
    assertThat(UserTeamsFile.defaultAgentsFolder(Map.of(variable, value), "/user"))
        .isEqualTo(Path.of(folder, "agents"));
  }
}
