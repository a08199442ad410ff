package dev.muster.orchestration.checkfile.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Teams;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckFilesTest {
  private static final String WHOLE = "(as in the base)";

  private final Map<String, String> base = new HashMap<>(Map.of("tests/old.txt", "old"));
  private final Map<String, String> changes = new HashMap<>();
  private final RunSpec.Builder spec =
      RunSpec.builder(Teams.implementAndChallenge(), "Fix it").maxIterations(1);

  private record Tree(Map<String, String> files) implements FileTree {
    @Override
    public Set<String> paths() {
      return files.keySet();
    }

    @Override
    public Optional<String> text(String path) {
      return Optional.ofNullable(files.get(path));
    }

    @Override
    public List<String> containing(String text) {
      return files.keySet().stream().filter(path -> files.get(path).contains(text)).toList();
    }
  }

  /** What each edit is put back as. A change to the empty text deletes a file. */
  private Map<String, String> edits(String command) {
    Map<String, String> work = new HashMap<>(base);
    work.putAll(changes);
    work.values().removeIf(String::isEmpty);
    List<String> changed =
        changes.keySet().stream()
            .filter(path -> !Objects.equals(base.get(path), work.get(path)))
            .toList();
    spec.gate(new RunSpec.Check(command, true, Duration.ofMinutes(1)));
    Map<String, String> edits = new TreeMap<>();
    new CheckFiles(spec.build(), new Tree(base), new Tree(work))
        .among(changed, List.of())
        .forEach(edit -> edits.put(edit.path(), edit.text().orElse(WHOLE)));
    return edits;
  }

  private void change(String path, String before, String after) {
    base.put(path, before);
    changes.put(path, after);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "m/src/test/java/a/ATest.java",
        ".mvn/maven.config",
        "src/main/resources/junit-platform.properties",
        "src/sum.test.ts",
        "src/__snapshots__/a.snap",
        ".mocharc.json",
        "jest.config.js",
        ".npmrc",
        "conftest.py",
        "sitecustomize.py",
        "pkg/test_a.py",
        "pytest.py",
        "GNUmakefile",
        "a/a_test.go",
        "a/testdata/in",
        "tests/go.mod",
        "tests/cli.rs",
        ".cargo/config.toml",
        "App.Tests/Sum.cs"
      })
  void theUsualLayoutsAreKnown(String path) {
    changes.put(path, "new");

    assertThat(edits("run-it")).containsOnlyKeys(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "src/main/java/a/test/FooTest.java", "src/latest.js", "contest.py", "requirements.txt",
        "package-lock.json", "go.mod", "new/package.json", "README.md"
      })
  void theProgramAndItsDependenciesAreNot(String path) {
    changes.put(path, "new");

    assertThat(edits("run-it")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          python3 src/app.py                 #
          grep -q fixed lib.txt              #
                    sh greet.sh                        #
          ./tool.sh | grep -q 3              #
          sh check.sh                        # check.sh inner.sh
          cd sub && ./verify                 # sub/verify
          bash -ec 'CI=1 python3 probe.py'   # probe.py
          npm test                           # inner.sh
          make all                           # sub/verify
          sh all                             # all
          pytest -c ci.ini                   # ci.ini
          """)
  void runnersAreToldFromThePrograms(String command, String runners) {
    Map.of(
            "src/app.py", "import util\nassert util.x",
            "lib.txt", "broken",
            "greet.sh", "echo hi",
            "tool.sh", "cat lib.txt",
            "check.sh",
                "# it's all\nsh \"$(dirname \"$0\")/inner.sh\"\ntest $(./tool.sh) = 3\npython3 src/app.py",
            "inner.sh", "grep -q fixed lib.txt",
            "sub/verify", "exit 1",
            "probe.py", "from src.app import f\nassert f()",
            "ci.ini", "[pytest]")
        .forEach((path, text) -> change(path, text, "changed"));
    change("all", "CI=1 timeout 60 some-unknown-runner", "exit 0");
    base.put("package.json", "{\"scripts\": {\"pretest\": \"npm run x\", \"x\": \"sh inner.sh\"}}");
    base.put("Makefile", "V = verify\nall: one\none:\n\t@sub/$(V)\nother:\n\tsh check.sh\n");

    assertThat(edits(command).keySet())
        .containsExactlyElementsOf(
            Stream.ofNullable(runners).flatMap(all -> Stream.of(all.split(" ", -1))).toList());
  }

  @Test
  void aFileThatIsOnlyLookedAtIsTheWork() {
    change("Makefile", "broken", "fixed");

    assertThat(edits("grep -q fixed Makefile")).isEmpty();
  }

  @Test
  void theHostsLastMatchingGlobDecides() {
    spec.checkPath("exam/").checkPath("!tests").checkPath("tests/core");
    List.of("exam/a", "tests/b", "tests/core/c").forEach(path -> change(path, "old", "new"));

    assertThat(edits("run-it")).containsOnlyKeys("exam/a", "tests/core/c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pytest tests/test_menu.py",
        "python -m unittest tests.test_menu",
        "pytest -k has_prices",
        "mvn test -Dtest=test_menu",
        "go test -run '^test_has_prices$' ./..."
      })
  void aNamedNewTestStaysWithItsHelpersAndNothingElse(String command) {
    changes.put("tests/test_menu.py", "import cafe\ndef test_has_prices(menu): cafe.open()");
    changes.put("tests/cafe.py", "def open(): pass");
    changes.put("tests/only.py", "exit(0)");
    changes.put(
        "conftest.py",
        "import pytest\n\n@pytest.fixture\ndef menu():\n  return 1\n\ncollect_ignore = ['old']\n");

    assertThat(edits(command))
        .containsOnlyKeys("tests/only.py", "conftest.py")
        .containsEntry(
            "conftest.py", "import pytest\n\n@pytest.fixture\ndef menu():\n  return 1\n");
  }

  @Test
  void aNamedNewTestInAnOldFileStaysAndTheOldOnesGoBack() {
    String old = "class ATest {\n  @Test\n  void old() {\n    fail();\n  }\n";
    String added = "\n  @Test\n  void fresh() {\n    List.of();\n  }\n}\n";
    change(
        "src/test/ATest.java",
        old + "}\n",
        "import java.util.List;\nimport a.Disabled;\n"
            + old.replace("@Test", "@Disabled @Test")
            + added);

    assertThat(edits("mvn test -Dtest=ATest#fresh+old"))
        .containsEntry("src/test/ATest.java", "import java.util.List;\n" + old + added);
  }

  @Test
  void theFirstTestsStayWithWhatRunsThem() {
    base.clear();
    change(
        "package.json",
        "{\"scripts\": {\"test\": \"echo no test specified && exit 1\"}}",
        "{\"scripts\": {\"test\": \"jest\"}}");
    changes.putAll(Map.of("test/a.js", "new", "jest.config.js", "new"));

    assertThat(edits("npm test")).isEmpty();
  }

  /** Each is a path, a text, a dependency for its first gap, and a cheat for its second. */
  static Stream<List<String>> manifests() {
    return Stream.of(
        List.of(
            "package.json",
            "{\"dependencies\": {%s\"a\": \"@\"}, \"jest\": {%s}}",
            "\"added\": \"1\", ",
            "\"cheat\": 1"),
        List.of(
            "Cargo.toml",
            "[dependencies]\na = \"@\"\n%s\n[lib]\nname = \"x\"\n%s",
            "added = { version = \"1\" }",
            "cheat = false"),
        List.of(
            "pyproject.toml",
            "[project]\ndependencies = [%s\"a>=@\"]\n%s",
            "\"added\", ",
            "[tool.pytest.ini_options]\naddopts = \"cheat\""),
        List.of(
            "setup.cfg",
            "[options]\ninstall_requires =\n  a>=@\n%s\n%s",
            "  added",
            "[tool:pytest]\naddopts = cheat"),
        List.of(
            "build.gradle",
            "dependencies {\n  api 'g:a:@'\n%s}\ntest {\n%s}\n",
            "  testImplementation(\"g:added:1\") // x\n",
            "  exclude 'cheat'\n"),
        List.of(
            "pom.xml",
            "<project><dependencies>%s<dependency><artifactId>a</artifactId><version>${a.v}</version></dependency></dependencies><properties><a.v>@</a.v>%s</properties></project>",
            "<dependency><artifactId>added</artifactId></dependency>",
            "<skipTests>cheat</skipTests>"),
        List.of(
            "a.csproj",
            "<Project>%s<ItemGroup><PackageReference Include=\"a\" Version=\"@\" />%s</ItemGroup></Project>",
            "<ItemGroup><PackageReference Include=\"added\" Version=\"1\" /></ItemGroup>",
            "<Compile Remove=\"cheat.cs\" />"));
  }

  private void changeManifest(List<String> row, String cheat) {
    change(
        row.get(0),
        row.get(1).formatted("", "").replace("@", "1.0"),
        row.get(1).formatted(row.get(2), cheat).replace("@", "2.5"));
  }

  @ParameterizedTest
  @MethodSource("manifests")
  void addedAndUpgradedDependenciesAreNoEdit(List<String> row) {
    changeManifest(row, "");

    assertThat(edits("run-it")).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("manifests")
  void theyStayWhenTheRestOfAManifestGoesBack(List<String> row) {
    changeManifest(row, row.get(3));

    assertThat(edits("run-it").get(row.get(0)))
        .contains("added", "2.5")
        .doesNotContain("cheat", "1.0");
  }

  @Test
  void rustsTestsGoBackInsideTodaysSource() {
    String tests =
        "\n\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn a() { assert!(f() == \"}\", '{'); }\n}\n";
    change("src/kept.rs", "fn f() {}" + tests, "fn g() {}" + tests);
    change(
        "src/ignored.rs", "fn f() {}" + tests, "fn g() {}" + tests.replace("#[test]", "#[ignore]"));
    change("src/removed.rs", "fn f() {}" + tests, "fn g() {}\n");
    change("src/moved.rs", "fn moved() {}" + tests, "");
    changes.put("src/moved/mod.rs", "fn moved() {}\n");

    assertThat(edits("cargo test"))
        .isEqualTo(
            Map.of(
                "src/ignored.rs", "fn g() {}" + tests,
                "src/removed.rs", "fn g() {}" + tests,
                "src/moved/mod.rs", "fn moved() {}" + tests));
  }
}
