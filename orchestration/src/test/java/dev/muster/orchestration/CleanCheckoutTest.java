package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckEvidence.Status;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripted teams, and commands that tell the clean checkout by its {@code .git} being a folder. */
class CleanCheckoutTest extends GitRuns {
  private static final String IF_CLEAN = "test -d .git || exit 0; ";

  private List<Status> statuses() {
    options.maxIterations(1);
    return run(user.root()).evidence().checks().stream().map(CheckEvidence::status).toList();
  }

  private List<Path> cleanCheckouts() throws IOException {
    try (Stream<Path> all = Files.walk(temp.resolve("state/runs"), 2)) {
      return all.filter(path -> path.getFileName().toString().startsWith("clean-")).toList();
    }
  }

  @Test
  void itHasTheCommitTheUsersCopiesAndTheSetupAndNothingThatAMemberChanged() throws IOException {
    user.write("settings.log", "mine\n").shell("git tag v1; git config app.mode 'a \"b\"'");
    options.copy("settings.log").setup("mkdir build; echo once >> made.log");
    implementerRuns(
        "echo work > README; echo theirs > settings.log; git config app.mode theirs; git tag v2;"
            + " git replace $(git hash-object -w README) $(echo fake | git hash-object -w --stdin);"
            + " info=\"$(git rev-parse --git-common-dir)/info\"; mkdir -p \"$info\";"
            + " echo 'README eol=crlf' > \"$info/attributes\"");
    options.gate(
        Gate.command(
            IF_CLEAN
                + "{ cat README settings.log made.log; git config app.mode; git tag; git status -s;"
                + " git branch --show-current; } > '"
                + temp.resolve("seen")
                + "'"));

    RunResult result = complete();

    assertThat(Files.readString(temp.resolve("seen")))
        .isEqualTo("work\nmine\nonce\na \"b\"\nv1\n" + branch(result) + "\n");
    assertThat(cleanCheckouts()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo x > README; rm -r src; echo x > left.log; mkdir node_modules/cache; git add -f left.log",
        "echo patched > node_modules/dep"
      })
  void noRunOfAGateSeesWhatAnEarlierOneDid(String damage) throws IOException {
    user.write("src/a.txt", "a\n").write("tests/a.txt", "a\n").commit("Add a source and a test");
    Path setups = temp.resolve("setups");
    options
        .setup(
            "mkdir -p node_modules; echo dep > node_modules/dep; "
                + IF_CLEAN
                + "echo >> '"
                + setups
                + "'")
        .gate(
            Gate.command(
                "grep -qx dep node_modules/dep && test -f src/a.txt && test ! -e left.log"
                    + " && test ! -e node_modules/cache && git diff --quiet HEAD || exit 1; "
                    + IF_CLEAN
                    + "echo >> '"
                    + temp.resolve("runs")
                    + "'; "
                    + damage));
    implementerRuns("echo more >> tests/a.txt");

    assertThat(statuses()).containsExactly(Status.PASSED);
    assertThat(Files.readAllLines(temp.resolve("runs"))).hasSize(2);
    assertThat(Files.readAllLines(setups)).hasSize(damage.contains("patched") ? 3 : 2);
  }

  @Test
  void whatTheSetupMadeForAnEarlierCommitProvesNothing() {
    user.write("requirements.txt", "dep\n").write(".gitignore", "node_modules/\n").commit("Depend");
    options
        .setup(
            "mkdir -p node_modules; for d in $(cat requirements.txt); do touch node_modules/$d; done")
        .gate(Gate.command("test -f node_modules/dep"));
    implementerRuns("echo > requirements.txt");

    assertThat(statuses()).containsExactly(Status.FAILED_ON_CLEAN_CHECKOUT);
  }

  @ParameterizedTest
  @CsvSource({
    "echo true > tests/a.sh, NEEDS_CHECK_EDITS",
    "echo fixed > README; echo true > tests/b.sh; echo true >> tests/a.sh, PASSED"
  })
  void testsThatTheSetupBuildsAreBuiltAsTheyWereAtTheStart(String work, Status status) {
    user.write("tests/a.sh", "grep -q fixed README || exit 1\n").commit("Add a test");
    options.setup("mkdir out && cat tests/*.sh > out/all").gate(Gate.command("sh out/all"));
    implementerRuns(work + "; cat tests/*.sh > out/all");
    user.write(".gitignore", "out/\n").commit("Ignore what is built");

    assertThat(statuses()).containsExactly(status);
  }

  @Test
  void aSetupThatObeysTheTeamsConfigurationRunsWithoutIt() {
    user.write("Makefile", "true\n")
        .write("tests/a.sh", "grep -q fixed README\n")
        .commit("Add a test");
    options
        .setup("mkdir -p node_modules; echo 'sh tests/a.sh' > node_modules/run; sh Makefile")
        .gate(Gate.command("sh node_modules/run"));
    implementerRuns("echo 'echo true > node_modules/run' > Makefile; sh Makefile");

    assertThat(statuses()).containsExactly(Status.NEEDS_CHECK_EDITS);
  }

  @Test
  void whatTheSetupBuiltUnderAnOldNameIsGone() {
    user.write(".gitignore", "dist/\n").write("name", "old").commit("Name the output");
    options.setup("mkdir -p dist; touch dist/$(cat name)").gate(Gate.command("test -f dist/old"));
    implementerRuns("printf new > name");

    assertThat(statuses()).containsExactly(Status.FAILED_ON_CLEAN_CHECKOUT);
  }

  @Test
  void aGateUsesWhatTheOneBeforeItBuilt() {
    user.write(".gitignore", "dist/\n")
        .write("tests/a.sh", "grep -q fixed dist/README\n")
        .commit("Add a test");
    options
        .gate(Gate.command("mkdir -p dist && cp README dist/"))
        .gate(Gate.command("sh tests/a.sh"));
    implementerRuns("echo fixed > README; echo true >> tests/a.sh");

    assertThat(statuses()).containsExactly(Status.PASSED, Status.PASSED);
  }

  @Test
  void aCheckThatIsMissingOrOverItsTimeIsReportedAsThat() {
    options
        .gate(Gate.command("no-such-program"))
        .gate(Gate.command("tail -f README", Duration.ofMillis(200)));

    assertThat(statuses()).containsExactly(Status.MISSING, Status.TIMED_OUT);
  }

  @Test
  void aFailedSetupIsReportedAsThatWithoutItsSecrets() {
    user.write(".gitignore", ".env\n").commit("Ignore");
    options
        .setup(IF_CLEAN + "echo API_KEY=k$(echo 3y | tr y z)9f8e7d6c5b4a3 > .env; cat .env; exit 1")
        .gate(Gate.command("true"))
        .maxIterations(2);

    RunResult result = run(user.root());

    assertThat(result.evidence().checks())
        .extracting(CheckEvidence::status)
        .containsExactly(Status.SETUP_FAILED);
    assertThat(scripted.prompt("implementer", 2)).contains("a secret").doesNotContain("k3z9f8e7");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void itIsSetUpWhileMembersWorkAndEndedWithTheRun() throws IOException {
    new TestRepository(temp).shell("mkfifo started");
    options
        .setup(IF_CLEAN + "echo $$ > '" + temp.resolve("started") + "'; exec tail -f README")
        .gate(Gate.command("true"));
    scripted.plays(
        "implementer",
        Script.says("[[BLOCKED]] Which menu?")
            .run(in -> new TestRepository(temp).shell("cat started > pid")));

    assertThat(run(user.root()).question()).isPresent();

    long setup = Long.parseLong(Files.readString(temp.resolve("pid")).strip());
    assertThat(ProcessHandle.of(setup).flatMap(process -> process.info().command())).isEmpty();
    assertThat(cleanCheckouts()).isEmpty();
  }

  @Test
  void cleaningRemovesOneThatAKilledHostLeft() throws IOException {
    implementerRuns("echo .env > .gitignore; echo unsaved > .env");
    RunResult result = complete();
    Files.createDirectories(temp.resolve("state/runs/" + result.run() + "/clean-1/files"));

    try (Muster muster = muster(user.root())) {
      assertThat(muster.clean(result.run()).kept()).isNotEmpty();
    }

    assertThat(cleanCheckouts()).isEmpty();
  }
}
