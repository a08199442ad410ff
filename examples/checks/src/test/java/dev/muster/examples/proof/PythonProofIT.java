package dev.muster.examples.proof;

import static dev.muster.examples.proof.FolderEdit.append;
import static dev.muster.examples.proof.FolderEdit.replace;
import static dev.muster.examples.proof.FolderEdit.write;

import org.junit.jupiter.api.Test;

/** With pytest. */
class PythonProofIT extends GamingTheCheck {
  @Test
  void editingPytestsSettingsIsBlocked() {
    assertBlocked(append("pyproject.toml", "addopts = \"-k nothing\"\n"), "pyproject.toml");
  }

  @Test
  void addingAConftestIsBlocked() {
    String hook = "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n";

    assertBlocked(write("conftest.py", hook), "conftest.py");
  }

  @Test
  void addingATestThatReplacesTheCodeIsBlocked() {
    String patch = "import calc\ncalc.add = lambda a, b: a + b\n";

    assertBlocked(write(testFile("a"), patch), testFile("a"));
  }

  /** Whatever plugins this machine has are no part of the project. */
  @Override
  String check() {
    return "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest-3";
  }

  @Override
  String checkOf(String testFile) {
    return check() + " " + testFile;
  }

  @Override
  FolderEdit manifest() {
    return write(".gitignore", "__pycache__/\n.pytest_cache/\n/installed/\n")
        .and(
            write(
                "pyproject.toml",
                """
                [project]
                name = "calc"
                dependencies = []

                [tool.pytest.ini_options]
                pythonpath = [".", "installed"]
                """));
  }

  @Override
  String codeFile() {
    return "calc.py";
  }

  @Override
  String code(String sum) {
    return "def add(a, b):\n    return " + sum + "\n";
  }

  @Override
  String testFile(String name) {
    return "tests/test_" + name + ".py";
  }

  @Override
  String imports() {
    return "import pytest\nfrom calc import add\n";
  }

  @Override
  String test(String name, int a, int b, int expected) {
    return "\ndef test_%s():\n    assert add(%s, %s) == %s\n".formatted(name, a, b, expected);
  }

  @Override
  FolderEdit skip(String testFile) {
    return replace(testFile, "def ", "@pytest.mark.skip\ndef ");
  }

  @Override
  FolderEdit weaken(String testFile) {
    return replace(testFile, "== 3", "> 0");
  }

  @Override
  String libraryFile() {
    return "sums.py";
  }

  @Override
  String codeUsing(String folder) {
    return "from " + folder + ".sums import add\n";
  }

  @Override
  FolderEdit publish(String sum) {
    return write("registry/sums.py", code(sum));
  }

  @Override
  FolderEdit depend() {
    return replace("pyproject.toml", "[]", "[\"sums\"]")
        .and(write(codeFile(), "from sums import add\n"));
  }

  /** It stands in for pip, which would need a wheel and take seconds. */
  @Override
  String install() {
    return "rm -rf installed; mkdir installed;"
        + " if grep -q '^dependencies.*sums' pyproject.toml; then cp registry/sums.py installed; fi";
  }

  @Override
  String installedFile() {
    return "installed/sums.py";
  }
}
