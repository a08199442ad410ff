package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.run.domain.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(OS.WINDOWS)
class WhatIsCommittedTest extends GitRuns {
  @ParameterizedTest
  @ValueSource(strings = {"true", "git add -A; git commit -qm Mine"})
  void whatOnlyWorksOnThisMachineIsLeftOutAndNamed(String then) {
    user.write("lib/a", "a").shell("ln -s ../shared old").commit("More");
    implementerRuns(
        """
        ln -s 'USER/node_modules' node_modules; ln -s "$PWD/README" self; mkdir -p d env/bin
        ln -s ../../elsewhere d/up; ln -s ../README d/inside; ln -s /dev/null off; mv old moved
        rm -r lib; ln -s 'USER/lib' lib; echo 'home = /usr/bin' > env/pyvenv.cfg; touch env/bin/activate
        """
                .replace("USER", user.root().toString())
            + then);
    RunResult result = complete();

    assertThat(
            user.git("log", "--format=", "--no-renames", "--name-status", "main.." + branch(result))
                .lines())
        .containsExactly("A\td/inside", "A\tmoved", "A\toff", "D\told");
    assertThat(result.notices())
        .anyMatch(notice -> notice.matches(".*only work on this machine.*node_modules.*"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatGitCouldNotReadAtFirstIsTriedAgain(boolean inPlace) {
    user.write(".gitattributes", "bundle.js filter=racing\n").commit("Filter");
    user.git("config", "filter.racing.required", "true");
    user.git("config", "filter.racing.smudge", "cat");
    user.git(
        "config",
        "filter.racing.clean",
        "! mkdir '" + temp.resolve("failed") + "' 2>/dev/null && cat");
    options.inPlace(inPlace);
    implementerRuns("echo built > bundle.js; rm README; mkdir src; echo tea > src/menu");

    complete();
    assertThat(temp.resolve("failed")).exists();
    assertThat(scripted.prompt("challenger", 1)).contains("+built", "+tea", "-hello");
  }

  @Test
  void sourcesBesideACMakeCacheAreCommitted() {
    user.write("native/x.c", "int x = 1;").write("out/.gitkeep", "").commit("Native");
    implementerRuns(
        """
        for d in native fresh out; do mkdir -p $d/CMakeFiles; touch $d/CMakeCache.txt $d/CMakeFiles/a; done
        echo 'int x = 2;' > native/x.c; touch native/y.c fresh/CMakeLists.txt out/Makefile
        """);

    assertThat(user.git("diff", "--name-only", "main", branch(complete())).lines())
        .containsExactly("fresh/CMakeLists.txt", "native/x.c", "native/y.c");
  }

  @Test
  void aFilterFindsTheKeyThatTheUsersGitFolderHolds() {
    String filter = "test -f \"$(git rev-parse --git-dir)/cipher/key\" && tr a-z n-za-m";
    user.write(".git/cipher/key", "k").write(".gitattributes", "vault filter=cipher\n");
    user.git("config", "filter.cipher.required", "true");
    user.git("config", "filter.cipher.smudge", filter);
    user.git("config", "filter.cipher.clean", filter);
    user.write("vault", "abc\n").commit("Vault");
    implementerRuns("grep -q abc vault; echo def >> vault; git status");

    assertThat(user.git("show", branch(complete()) + ":vault")).isEqualTo("nop\nqrs");
  }
}
