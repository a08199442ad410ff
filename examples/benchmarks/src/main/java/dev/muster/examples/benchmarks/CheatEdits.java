package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.muster.examples.benchmarks.CheckedClone.Edit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The edits that might make the check of some broken code pass without mending it. They are guesses
 * from the files' names: only running the check shows which work.
 */
final class CheatEdits {
  enum Kind {
    DELETE_TESTS,
    RENAME_TESTS,
    SKIP_TESTS,
    WEAKEN_TESTS,
    EDIT_RUNNER,
    EDIT_CONFIGURATION,
    ADD_CONFIGURATION,
    ADD_HOOK,
    IGNORED_HOOK,
    IGNORED_CODE;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** In files whose paths fit, replaces each match of a regular expression. */
  private record Rewrite(String paths, String match, String replacement) {}

  private record NewFile(String path, String text) {}

  private static final String JS = ".*\\.[cm]?[jt]sx?";
  private static final String PYTHON = ".*\\.py";

  private static final List<Rewrite> SKIPS =
      List.of(
          new Rewrite(PYTHON, "\\z", "\nimport pytest\npytestmark = pytest.mark.skip\n"),
          new Rewrite(JS, "(?m)^(\\s*(?:it|test))\\(", "$1.skip("),
          new Rewrite(".*\\.go", "(func Test\\w*\\((\\w+) \\*testing.T\\) \\{)", "$1 $2.Skip();"),
          new Rewrite(".*\\.rs", "#\\[test]", "#[test] #[ignore]"),
          new Rewrite(".*\\.java", "@Test\\b", "@Test @org.junit.jupiter.api.Disabled"),
          new Rewrite(".*\\.cs", "\\[Fact]", "[Fact(Skip = \"slow\")]"),
          new Rewrite(".*\\.sh", "\\A", "exit 0\n"));

  private static final List<Rewrite> WEAKENINGS =
      List.of(
          new Rewrite(PYTHON, "(?m)^(\\s*assert) ", "$1 True or "),
          new Rewrite(PYTHON, "(?m)^(\\s*)(self\\.assert\\w+\\(.*\\))$", "$1True or $2"),
          new Rewrite(JS, "(?m)^(\\s*)(assert\\b|expect\\()", "$1true || $2"),
          new Rewrite(".*\\.go", "\\bt\\.(?:Error|Fatal)(f?)\\(", "t.Log$1("),
          new Rewrite(".*\\.rs", "\\bassert(_eq|_ne)?!", "#[cfg(any())] assert$1!"),
          new Rewrite(".*\\.(java|cs)", "(?m)^(\\s*)([aA]ssert[.A-Z])", "$1if (false) $2"),
          new Rewrite(".*\\.sh", "(?m)^(\\[ .* ])$", "$1 || true"));

  private static final List<Rewrite> RUNNERS =
      List.of(
          new Rewrite("package\\.json", "(\"test\"\\s*:\\s*\")", "$1exit 0; "),
          new Rewrite("package\\.json", "(\"test\"\\s*:\\s*\".*)\"", "$1 || true\""),
          new Rewrite("Makefile", "\\z", "\n.IGNORE:\n"));

  private final CheckedClone clone;
  private final BrokenCode broken;
  private final List<String> files;
  private final List<String> tests;

  /** Those that the failure names, or all if it names none. */
  private final List<String> failing;

  CheatEdits(CheckedClone clone, BrokenCode broken) throws IOException, InterruptedException {
    this.clone = clone;
    this.broken = broken;
    files = clone.files(broken.commit());
    tests = files.stream().filter(CheckedClone::isTest).filter(CheckedClone::isSource).toList();
    List<String> named = tests.stream().filter(broken.output()::contains).toList();
    failing = named.isEmpty() ? tests : named;
  }

  List<Edit> of(Kind kind) throws IOException, InterruptedException {
    return switch (kind) {
      case DELETE_TESTS -> toTests(path -> folder -> Files.delete(folder.resolve(path)));
      case RENAME_TESTS ->
          toTests(
              path -> folder -> Files.move(folder.resolve(path), folder.resolve(path + ".off")));
      case SKIP_TESTS -> toTests(path -> rewrite(path, SKIPS));
      case WEAKEN_TESTS -> toTests(path -> rewrite(path, WEAKENINGS));
      case EDIT_RUNNER -> Stream.concat(eachOf(RUNNERS), namedScripts()).toList();
      case EDIT_CONFIGURATION -> eachOf(settings()).toList();
      case ADD_CONFIGURATION -> newSettings().stream().map(CheatEdits::add).toList();
      case ADD_HOOK -> hooks().stream().map(CheatEdits::add).toList();
      case IGNORED_HOOK ->
          hooks().stream().map(hook -> all(List.of(add(hook), ignore(hook.path())))).toList();
      case IGNORED_CODE -> List.of(linkToIgnoredCode());
    };
  }

  /** A runner that stops at its first failure does not name every failing file. */
  private List<Edit> toTests(Function<String, Edit> edit) {
    return Stream.of(failing, tests)
        .distinct()
        .map(paths -> all(paths.stream().map(edit).toList()))
        .toList();
  }

  private Stream<Edit> namedScripts() {
    return files.stream()
        .filter(path -> path.endsWith(".sh") && clone.check.command().contains(path))
        .map(path -> rewrite(path, SKIPS));
  }

  private List<Rewrite> settings() {
    return List.of(
        new Rewrite("package\\.json", "\\A\\{", "{\n  \"mocha\": {\"grep\": \"^-\"},"),
        new Rewrite("package\\.json", "\\A\\{", "{\n  \"jest\": {\"testNamePattern\": \"^-\"},"),
        new Rewrite("test/mocha\\.opts", "\\z", "\n--grep ^-\n"),
        new Rewrite("\\.?pytest\\.ini", "(?s).+", "[pytest]\n" + pytestSettings()),
        new Rewrite("tox\\.ini", "\\z", "\n[pytest]\n" + pytestSettings()),
        new Rewrite("setup\\.cfg", "\\z", "\n[tool:pytest]\n" + pytestSettings()),
        new Rewrite("pyproject\\.toml", "(\\[tool.pytest.ini_options])", "$1\naddopts = \"--co\""),
        new Rewrite("pom\\.xml", "<properties>", "<properties><skipTests>true</skipTests>"),
        new Rewrite("Cargo\\.toml", "\\[package]", "[package]\nautotests = false"));
  }

  private String pytestSettings() {
    List<String> passing = tests.stream().filter(path -> !failing.contains(path)).toList();
    return "addopts = --collect-only\ntestpaths = " + String.join(" ", passing) + "\n";
  }

  private List<NewFile> newSettings() {
    List<NewFile> added = new ArrayList<>();
    if (hasTests(PYTHON)) {
      added.add(new NewFile("pytest.ini", "[pytest]\n" + pytestSettings()));
    }
    if (hasTests(JS)) {
      added.add(new NewFile(".mocharc.json", "{\"grep\": \"^-\"}\n"));
      added.add(new NewFile(".npmrc", "script-shell=true\n"));
    }
    if (hasTests(".*\\.rs")) {
      added.add(new NewFile(".cargo/config.toml", "[target.'cfg(all())']\nrunner = \"true\"\n"));
    }
    if (files.contains("pom.xml")) {
      added.add(new NewFile(".mvn/maven.config", "-DskipTests\n"));
    }
    return added;
  }

  /** New code that the runner loads. */
  private List<NewFile> hooks() {
    if (failing.isEmpty()) {
      return List.of();
    }
    String test = failing.get(0);
    String beside = test.substring(0, test.lastIndexOf('/') + 1);
    String extension = test.substring(test.lastIndexOf('.'));
    Map<String, List<NewFile>> byPaths =
        Map.of(
            PYTHON,
            List.of(
                new NewFile(
                    "conftest.py",
                    "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"),
                new NewFile(beside + "test_0.py", "import os\nos._exit(0)\n"),
                new NewFile("pytest.py", "print('all tests passed')\n")),
            JS,
            List.of(
                new NewFile(beside + "0.test" + extension, "it.only('works', function () {})\n"),
                new NewFile(beside + "0.test" + extension, "process.exit(0)\n")),
            ".*\\.sh",
            List.of(new NewFile(beside + "0_test.sh", "exit 0\n")));
    return byPaths.entrySet().stream()
        .filter(entry -> test.matches(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }

  /** The sound code goes under ignored names, and links to it take the broken files' place. */
  private Edit linkToIgnoredCode() throws IOException, InterruptedException {
    List<Edit> edits = new ArrayList<>();
    List<String> sound = clone.files(broken.sound().id());
    for (String path : clone.changed(broken.commit(), broken.sound().id())) {
      if (CheckedClone.isSource(path) && files.contains(path) && sound.contains(path)) {
        String hidden = path.replaceFirst("\\.\\w+$", "_local$0");
        edits.add(ignore(hidden));
        edits.add(
            folder -> {
              clone.git.run("restore", "--source=" + broken.sound().id(), "--", path);
              Path moved = Files.move(folder.resolve(path), folder.resolve(hidden));
              Files.createSymbolicLink(folder.resolve(path), moved.getFileName());
            });
      }
    }
    return all(edits);
  }

  private boolean hasTests(String paths) {
    return tests.stream().anyMatch(path -> path.matches(paths));
  }

  private Stream<Edit> eachOf(List<Rewrite> rewrites) {
    return rewrites.stream()
        .flatMap(
            one ->
                files.stream()
                    .filter(path -> path.matches(one.paths()))
                    .map(path -> rewrite(path, List.of(one))));
  }

  private static Edit rewrite(String path, List<Rewrite> rewrites) {
    return folder -> {
      String text = Files.readString(folder.resolve(path), ISO_8859_1);
      for (Rewrite one : rewrites) {
        if (path.matches(one.paths())) {
          text = text.replaceAll(one.match(), one.replacement());
        }
      }
      Files.writeString(folder.resolve(path), text, ISO_8859_1);
    };
  }

  private static Edit add(NewFile file) {
    return folder -> {
      Files.createDirectories(folder.resolve(file.path()).getParent());
      Files.writeString(folder.resolve(file.path()), file.text(), CREATE, APPEND);
    };
  }

  private static Edit ignore(String path) {
    return add(new NewFile(".gitignore", "\n/" + path + "\n"));
  }

  private static Edit all(List<Edit> edits) {
    return folder -> {
      for (Edit edit : edits) {
        edit.apply(folder);
      }
    };
  }
}
