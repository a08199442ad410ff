package dev.muster.langchain4j.files.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "makes symbolic links")
class ConfinedWorkspaceTest {
  @TempDir Path base;
  private Path root;
  private FileToolsFixture tools;

  @BeforeEach
  void setUp() throws IOException {
    root = Files.createDirectory(base.resolve("work"));
    // Through a link, as a temporary folder is on macOS.
    tools = new FileToolsFixture(Files.createSymbolicLink(base.resolve("door"), root));
    tools.put("../work-other/secret.txt", "secret");
    tools.put(".git", "secret");
    tools.put("module/.git/config", "secret");
    tools.put("src/a.txt", "open");
    Files.createSymbolicLink(root.resolve("out"), base.resolve("work-other"));
    Files.createSymbolicLink(root.resolve("leak.txt"), Path.of("../work-other/secret.txt"));
    Files.createSymbolicLink(root.resolve("dangling"), Path.of("../work-other/new.txt"));
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    Files.createSymbolicLink(root.resolve("hidden"), Path.of("module/.git"));
    Files.createSymbolicLink(root.resolve("alias.txt"), Path.of("src/a.txt"));
  }

  @ParameterizedTest
  @CsvSource({
    "../work-other/secret.txt, outside the workspace",
    "../work-other/new/new.txt, outside the workspace",
    "src/../../work-other/secret.txt, outside the workspace",
    "missing/../../work-other/secret.txt, outside the workspace",
    "missing/../out/secret.txt, outside the workspace",
    "BASE/work-other/secret.txt, outside the workspace",
    ".., outside the workspace",
    "out, outside the workspace",
    "out/new.txt, outside the workspace",
    "out/../new.txt, outside the workspace",
    "leak.txt, outside the workspace",
    "dangling, leads nowhere",
    "loop/a, leads nowhere",
    ".git, belongs to git",
    "src/../.git, belongs to git",
    ".GIT/config, belongs to git",
    "src/.git./config, belongs to git",
    "src/.git, belongs to git",
    "module/.git/config, belongs to git",
    "hidden/config, belongs to git",
    "aNULb, not a valid path"
  })
  void noToolGoesThere(String asked, String cause) throws IOException {
    String path = asked.replace("BASE", base.toString()).replace("NUL", "\0");
    Map<Path, String> before = everything();
    assertThat(
            List.of(
                tools.call("read_file", path),
                tools.call("list_files", path),
                tools.call("search_files", path, "pattern", "."),
                tools.write(path, "changed"),
                tools.edit(path, "secret", "changed")))
        .allSatisfy(answer -> assertThat(answer).startsWith("Error: ").contains(cause));
    assertThat(everything()).isEqualTo(before);
  }

  @Test
  void walksFollowNoLinkAndSkipGit() {
    assertThat(tools.search("secret|open")).isEqualTo("src/a.txt:1: open");
    assertThat(tools.call("list_files", ".", "depth", 9).lines())
        .containsExactly(
            "alias.txt (link)",
            "dangling (link)",
            "hidden (link)",
            "leak.txt (link)",
            "loop (link)",
            "module/",
            "out (link)",
            "src/",
            "src/a.txt");
  }

  @Test
  void whatLeadsInsideIsTakenAndALinkStaysALink() {
    for (String path :
        List.of(
            "alias.txt", "./module/../src/a.txt", base + "/door/src/a.txt", root + "/src/a.txt")) {
      assertThat(tools.call("read_file", path)).isEqualTo("1\topen");
    }
    tools.edit("alias.txt", "open", "shut");
    assertThat(root.resolve("alias.txt")).isSymbolicLink();
    assertThat(root.resolve("src/a.txt")).hasContent("shut");
    assertThat(tools.write(".github/.gitignore", "x")).isEqualTo("Created the file.");
  }

  @Test
  void aHardLinksOtherNameIsNotWrittenThrough() throws IOException {
    Path outside = base.resolve("work-other/secret.txt");
    Files.createLink(root.resolve("twin"), outside);
    tools.write("twin", "changed");
    assertThat(root.resolve("twin")).hasContent("changed");
    assertThat(outside).hasContent("secret");
  }

  private Map<Path, String> everything() throws IOException {
    Map<Path, String> all = new HashMap<>();
    try (Stream<Path> paths = Files.walk(base)) {
      for (Path path : paths.toList()) {
        all.put(path, Files.isRegularFile(path) ? Files.readString(path) : "");
      }
    }
    return all;
  }
}
