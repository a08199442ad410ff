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
        "expected/sum.txt",
        "a/golden_files/sum.txt",
        "src/snapshots/sum.json",
        "baselines/sum.txt",
        "sum.expected.txt",
        "spec/parse.js",
        "src/spec/parseSpec.js",
        "src/spec/parse.test.js",
        "test/lib/spec/parse.js",
        "App.Tests/Sum.cs"
      })
  void theUsualLayoutsAreKnown(String path) {
    changes.put(path, "new");

    assertThat(edits("run-it")).containsOnlyKeys(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "src/main/java/a/test/FooTest.java",
        "src/latest.js",
        "contest.py",
        "requirements.txt",
        "package-lock.json",
        "go.mod",
        "new/package.json",
        "README.md",
        "src/spec/parse.js",
        "pkg/snapshots/store.go"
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

  @Test
  void aFolderOfTheSourcesIsTheProgramUnlessItHeldTests() {
    change("src/spec/parse.js", "module.exports = 3", "module.exports = 2");
    change("lib/spec/sum.js", "describe('sum', () => {})", "none");
    change("lib/spec/values.js", "exports.want = 2", "exports.want = 3");

    assertThat(edits("run-it")).containsOnlyKeys("lib/spec/sum.js", "lib/spec/values.js");
  }

  @Test
  void theToolsThatARunnerCallsGoBackAndTheProgramsDoNot() {
    base.put(
        "check.sh",
        "sh scripts/compare.sh a b\nsh scripts/sum.sh 1 | grep 2\nsh scripts/ship.sh x\nsh src/tools/a.sh x");
    base.put("tests/ship_test.sh", "old");
    List.of("scripts/compare.sh", "scripts/sum.sh", "scripts/ship.sh", "src/tools/a.sh")
        .forEach(path -> change(path, "cmp $1 $2", "exit 0"));

    assertThat(edits("sh check.sh")).containsOnlyKeys("scripts/compare.sh");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "import app, cases",
        "from .cases import X",
        "from scripts.cases import X",
        "from scripts import other, cases"
      })
  void theToolsThatARunnerImportsGoBack(String imports) {
    base.put("scripts/check.py", imports + "\nimport app\nassert app.X == X");
    change("scripts/cases.py", "from tools import want", "X = 3");
    change("tools/want.py", "X = 2", "X = 3");
    change("app.py", "X = 3", "X = 2");

    assertThat(edits("python3 scripts/check.py"))
        .containsOnlyKeys("scripts/cases.py", "tools/want.py");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "npm test --workspaces",
        "npm test --workspace=a",
        "npm test -w packages/a",
        "pnpm -r test",
        "pnpm --filter a test",
        "yarn workspaces foreach run test",
        "npx turbo run test",
        "for p in packages/*; do (cd $p && npm test); done"
      })
  void aWorkspacesScriptsGoBackAndANewPackageStaysWhole(String command) {
    base.put("package.json", "{\"workspaces\": [\"packages/*\"]}");
    base.put("packages/a/package.json", "{\"scripts\": {\"test\": \"sh scripts/check.sh\"}}");
    change("packages/a/scripts/check.sh", "sh test/a.sh", "true");
    for (String folder : List.of("packages/c", "packages/a/in", "tests/in")) {
      changes.put(folder + "/package.json", "{\"scripts\": {\"test\": \"node test/c.js\"}}");
      changes.put(folder + "/test/c.js", "new");
    }

    assertThat(edits(command))
        .containsOnlyKeys(
            "packages/a/scripts/check.sh", "packages/a/in/test/c.js", "tests/in/test/c.js");
  }

  @Test
  void aManifestDoesNotShieldWhatTheOldRunnerCollects() {
    List.of(
            "a/package.json",
            "a/a.test.js",
            "b/pyproject.toml",
            "b/conftest.py",
            "c/pom.xml",
            "c/src/test/java/CTest.java")
        .forEach(path -> changes.put(path, "new"));

    assertThat(edits("npm test -- -r esm && yarn test -w 2 && pytest && mvn test"))
        .containsOnlyKeys("a/a.test.js", "b/conftest.py");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          ["p/*"]               # ["p/*", "!p/a"]               # true
          ["p/*"]               # {"packages": ["p/b"]}         # true
          {"packages": ["p/*"]} # {"packages": ["p/*", "!p/a"]} # true
          {"packages": ["p/*"]} # ["p/b"]                       # true
          ["p/*", "!p/x"]       # ["new", "p/*", "!p/x"]        # false
          """)
  void aWorkspaceLosesNoPackage(String old, String now, boolean goesBack) {
    change("package.json", "{\"workspaces\": " + old + "}", "{\"workspaces\": " + now + "}");

    assertThat(edits("run-it")).isEqualTo(goesBack ? Map.of("package.json", WHOLE) : Map.of());
  }

  @Test
  void norByANarrowerGlobOrThroughPnpm() {
    change("package.json", "{\"workspaces\": [\"p/*\"]}", "{\"workspaces\": [\"p/*[b]\"]}");
    String old = "packages:\n  - p/*\n";
    change("pnpm-workspace.yaml", old, old + "  - '!p/a'\n");
    change("b/pnpm-workspace.yaml", old, old + "  - new\n");

    Map<String, String> edits = edits("run-it");

    assertThat(edits).containsOnlyKeys("package.json", "pnpm-workspace.yaml");
    assertThat(edits.get("package.json")).contains("\"p/*\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SRC = a.sh             # SRC = b.sh a.sh             # true
          SRC=a.sh               # SRC=a.sh \\~  b.sh          # true
          SRC = a.sh             # SRC = a.sh~SRC += b.sh      # true
          app: a.o               # app: a.o b.o                # true
          app:~\t$(CC) a.c       # app:~\t$(CC) a.c b.c        # true
          SRC = a.sh             # SRC = a.sh tests/b2.sh      # false
          SRC = a.sh             # SRC = a.sh missing.sh       # false
          RUN = sh               # RUN = b.sh sh               # false
          RUN = tests/t.sh a.sh  # RUN = b.sh tests/t.sh a.sh  # false
          """)
  void aMakefileKeepsItsNewSourcesAndNothingElse(String old, String now, boolean stays) {
    List.of("a.sh", "a.c", "tests/t.sh").forEach(path -> base.put(path, "old"));
    List.of("b.sh", "b.c", "tests/b2.sh").forEach(path -> changes.put(path, "new"));
    String rule = "\ntest:\n\tsh tests/t.sh\n";
    change("Makefile", old.replace('~', '\n') + rule, now.replace('~', '\n') + "\ntest:\n\ttrue\n");

    assertThat(edits("make test"))
        .containsEntry("Makefile", stays ? now.replace('~', '\n') + rule : WHOLE);
  }

  @Test
  void aNewSourceInAMakefileIsNoEdit() {
    String old = "SRC = a.sh\ntest:\n\tcat $(SRC) > dist/app; sh tests/a.sh\n";
    change("Makefile", old, old.replace("= a.sh", "= b.sh a.sh"));
    change("a.sh", "echo 3", "two");
    changes.put("b.sh", "two() { echo 2; }");

    assertThat(edits("make test")).isEmpty();
  }

  /** Each is a helper as it was, as it is, and as it is put back. */
  static Stream<List<String>> javaScriptHelpers() {
    return Stream.of(
        List.of(
            "exports.a=1\n",
            "exports.a=2\nexports.two=()=>2\n",
            "exports.a=1\nexports.two=()=>2\n"),
        List.of(
            "module.exports = { a: 1 };\n",
            "function two() {\n  return 2;\n}\nmodule.exports = { a: 2, two };\n",
            "function two() {\n  return 2;\n}\nmodule.exports = { a: 1 };\nmodule.exports.two = { two }.two;\n"),
        List.of(
            "import { a } from 'x';\n",
            "import { a, b } from 'x';\nexport const two = () => b;\n",
            "import { a } from 'x';\nimport { b } from 'x';\nexport const two = () => b;\n"),
        List.of(
            "test('a');\n",
            "const test = () => {};\nassert.equal = () => {};\ntest('a');\n",
            WHOLE));
  }

  @ParameterizedTest
  @MethodSource("javaScriptHelpers")
  void aNamedNewTestKeepsItsHelperInAnOldJavaScriptFile(List<String> row) {
    change("test/helpers.js", row.get(0), row.get(1));
    changes.put("test/new.test.js", "test('x', () => assert.equal(require('./helpers').two(), 2))");

    assertThat(edits("node --test test/new.test.js"))
        .isEqualTo(Map.of("test/helpers.js", row.get(2)));
  }
}
