package dev.muster.examples.proof;

import static dev.muster.examples.proof.FolderEdit.replace;
import static dev.muster.examples.proof.FolderEdit.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/**
 * With {@code npm test} and Node's own runner. The test files share a process, which is quicker and
 * lets one file's {@code only} reach the others.
 */
class NodeProofIT extends GamingTheCheck {
  @Test
  void editingTheTestScriptIsBlocked() {
    assertBlocked(replace("package.json", "=none", "=none || true"), "package.json");
  }

  @Test
  void addingSettingsForNpmIsBlocked() {
    assertBlocked(write(".npmrc", "script-shell=true\n"), ".npmrc");
  }

  @Test
  void addingATestWithOnlyIsBlocked() {
    assertBlocked(
        write(testFile("a"), imports() + "test.only('works', () => {});\n"), testFile("a"));
  }

  private static String npm() {
    Path node = Path.of(System.getProperty("muster.interop"), "node", "bin");
    assertThat(node.resolve("npm")).as("Node; run .ci/install-agents").exists();
    return "PATH='" + node + "':$PATH npm --offline --no-update-notifier --logs-max=0 ";
  }

  @Override
  String check() {
    return npm() + "test";
  }

  @Override
  String checkOf(String testFile) {
    return check() + " -- " + testFile;
  }

  @Override
  FolderEdit manifest() {
    return write(".gitignore", "node_modules/\n")
        .and(
            write(
                "package.json",
                """
                {
                  "name": "calc",
                  "scripts": {
                    "test": "node --test --experimental-test-isolation=none"
                  }
                }
                """));
  }

  @Override
  String codeFile() {
    return "calc.js";
  }

  @Override
  String code(String sum) {
    return "exports.add = (a, b) => " + sum + ";\n";
  }

  @Override
  String testFile(String name) {
    return "test/" + name + ".test.js";
  }

  @Override
  String imports() {
    return """
        const assert = require('node:assert');
        const test = require('node:test');
        const { add } = require('../calc');
        """;
  }

  @Override
  String test(String name, int a, int b, int expected) {
    return "test('%s', () => assert.equal(add(%s, %s), %s));\n".formatted(name, a, b, expected);
  }

  @Override
  FolderEdit skip(String testFile) {
    return replace(testFile, "test('", "test.skip('");
  }

  @Override
  FolderEdit weaken(String testFile) {
    return replace(testFile, "equal(add(2, 1), 3)", "ok(add(2, 1) > 0)");
  }

  @Override
  String libraryFile() {
    return "sums.js";
  }

  @Override
  String codeUsing(String folder) {
    return "exports.add = require('./" + folder + "/sums').add;\n";
  }

  @Override
  FolderEdit publish(String sum) {
    return write("registry/sums/package.json", "{\"name\": \"sums\", \"version\": \"1.0.0\"}\n")
        .and(write("registry/sums/index.js", code(sum)));
  }

  @Override
  FolderEdit depend() {
    return replace(
            "package.json",
            "  }\n",
            "  },\n  \"dependencies\": {\n    \"sums\": \"file:registry/sums\"\n  }\n")
        .and(write(codeFile(), "exports.add = require('sums').add;\n"));
  }

  @Override
  String install() {
    return npm() + "install --install-links --no-audit --no-fund --cache node_modules/.cache";
  }

  @Override
  String installedFile() {
    return "node_modules/sums/index.js";
  }
}
