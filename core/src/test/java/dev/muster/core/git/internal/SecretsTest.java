package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static final String KEY = "PORT=3000\nKEY=hunter2hunter2\n";

  @TempDir Path root;
  private Git git;

  @BeforeEach
  void makeRepository() throws IOException {
    git = Git.find(root);
    git.run("init", "--quiet");
    write(".gitignore", ".env*\n!.env.example\nkeys/\nnode_modules/\ndist/\nstate/\n");
    write(".env", KEY);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).resolve("..").normalize());
    Files.writeString(root.resolve(path), text);
  }

  private Secrets found() {
    return Secrets.ignoredIn(git, root, List.of(root.resolve("state")));
  }

  @Test
  void whatWasIgnoredStaysOutUnderItsNameAndAsACopyWhateverTheRulesSayLater() throws IOException {
    String large = "x".repeat(100_000);
    write("keys/deep/dump.sql", large);
    Secrets secrets = found();
    write(".gitignore", "");
    write(".env", "changed");
    write("copy", KEY);
    write("crlf", KEY.replace("\n", "\r\n"));
    write("dump", large);
    write("longer", large + "y");
    write("keys/new.txt", "honest work");

    assertThat(List.of(".env", "keys/deep/dump.sql", "copy", "crlf", "dump"))
        .allMatch(path -> secrets.covers(root, path));
    assertThat(List.of("longer", "keys/new.txt", ".gitignore", "missing"))
        .noneMatch(path -> secrets.covers(root, path));
    assertThat(secrets.elsewhere().covers(root, ".env")).isFalse();
    assertThat(secrets.elsewhere().covers(root, "copy")).isTrue();
  }

  @Test
  void honestWorkMayEqualAnEmptyAGeneratedOrATrackedFile() throws IOException {
    write(".env.empty", "\n");
    write(".env.example", "KEY=change-me\n");
    write(".env.test", "KEY=change-me\n");
    write("node_modules/a/LICENSE", "The MIT licence\n");
    write("dist/app.js", "console.log(1)\n");
    write("state/taken-back/a.js", "console.log(2)\n");
    git.run("add", ".env.example");
    Secrets secrets = found();

    assertThat(
            List.of(
                "\n",
                "KEY=change-me\n",
                "The MIT licence\n",
                "console.log(1)\n",
                "console.log(2)\n"))
        .noneMatch(text -> secrets.isCopy(text.getBytes(UTF_8)));
    assertThat(List.of(".env.empty", ".env.test", "node_modules/a/LICENSE", "dist/app.js"))
        .allMatch(secrets::hasName);
  }

  @Test
  void aCopyOfAnEditedSecretCountsWhileItHasASecretLine() throws IOException {
    Secrets secrets = found();
    write(".env", KEY + "MORE=1\n");
    assertThat(secrets.withEditsIn(root).isCopy((KEY + "MORE=1\n").getBytes(UTF_8))).isTrue();
    write(".env", "KEY=change-me\n");
    assertThat(secrets.withEditsIn(root)).isEqualTo(secrets);
  }

  @Test
  void aSecretsLinesAreMaskedAlsoAfterAPrefix() {
    assertThat(found().mask("1 failed\r\nKEY=hunter2hunter2\r\n./.env:2:KEY=hunter2hunter2\n"))
        .isEqualTo("1 failed\r\n[a secret, left out]\n./.env:2:[a secret, left out]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | export API_KEY="sk-live-0123456789"   | sk-live-0123456789
          true  | {"client_secret": "abcdef0123456789"} | abcdef0123456789
          true  | URL=postgres://app:pw0123456789@db/x  | pw0123456789
          true  | JWT_TOKEN=eyJhbGciOiJIUzI1NiJ9.c2lnbmF0dXJl0 | c2lnbmF0dXJl0
          false | JWT_TOKEN=eyJhbGciOiJIUzI1NiJ9.c2lnbmF0dXJl0 | eyJhbGciOiJIUzI1NiJ9
          true  | DB_PASSWORD=CorrectHorseBatteryStaple | CorrectHorseBatteryStaple
          true  | URL=mysql://a:CorrectHorseBattery@db  | CorrectHorseBattery
          false | DB_PASSWORD=mysecretpassword          | mysecretpassword
          false | DB_PASSWORD=elasticsearch             | elasticsearch
          false | SORT_KEY=lastModifiedTimestamp        | lastModifiedTimestamp
          false | MODEL=some-model-2024-10              | some-model-2024-10
          false | API_KEY=your_api_key_here             | your_api_key_here
          false | SSL_KEY=/etc/ssl/server-2024-key      | server-2024-key
          false | API_KEY=committed-placeholder-1       | committed-placeholder-1
          """)
  void aKeyIsKnownInAnyText(boolean isKey, String setting, String word) throws IOException {
    write(".env.example", "API_KEY=committed-placeholder-1\nMORE=1\n");
    git.run("add", ".env.example");
    git.asMuster().run("commit", "--quiet", "-m", "Example");
    write(".env", setting + "\n");

    assertThat(found().maskKeys("f('" + word + "', $1)"))
        .isEqualTo("f('" + (isKey ? "[a secret, left out]" : word) + "', $1)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | try.py   | key = Ed25519PrivateKey.generate()     | Ed25519PrivateKey
          false | try.ts   | let key: Ed25519PrivateKey             | Ed25519PrivateKey
          false | notes.md | key = Ed25519PrivateKey.generate()     | Ed25519PrivateKey
          false | notes.md | key = settings.AWS_S3_SECRET_KEY       | AWS_S3_SECRET_KEY
          false | try.py   | password = "CorrectHorseBatteryStaple" | CorrectHorseBatteryStaple
          true  | try.py   | key = "hunter3hunter3"                 | hunter3hunter3
          true  | try.sh   | KEY=hunter3hunter3                     | hunter3hunter3
          """)
  void codeIsNoKey(boolean isKey, String file, String line, String word) throws IOException {
    write(".gitignore", "scratch/\n");
    write("scratch/" + file, "import os\n" + line + "\n");

    assertThat(found().hasKeyIn("import " + word)).isEqualTo(isKey);
  }

  @ParameterizedTest
  @ValueSource(strings = {"build", "deps", "vendor", "out", "target", "dist"})
  void aSecretInATrackedFolderWithTheNameOfOutputIsOne(String folder) throws IOException {
    String secret = "API_KEY=hunter3hunter3\n";
    write(folder + "/Dockerfile", "FROM x\n");
    write(folder + "/.env", secret);
    write(".gitignore", ".env\n");
    git.run("add", ".");
    Secrets secrets = found();
    write(folder + "/.env", secret + "MORE=1\n");

    assertThat(secrets.hasKeyIn("hunter3hunter3")).isTrue();
    assertThat(secrets.withEditsIn(root).isCopy((secret + "MORE=1\n").getBytes(UTF_8))).isTrue();
  }

  @Test
  void whatASubmoduleIgnoresIsASecret() throws IOException {
    write("svc/.gitignore", "local.cfg\n");
    write("svc/local.cfg", "API_KEY=hunter3hunter3\n");
    Git inner = git.in(root.resolve("svc")).asMuster();
    inner.run("init", "--quiet");
    inner.run("add", ".");
    inner.run("commit", "--quiet", "-m", "First");
    git.run("submodule", "--quiet", "add", "./svc", "svc");

    assertThat(found().hasName("svc/local.cfg")).isTrue();
    assertThat(found().hasKeyIn("hunter3hunter3")).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "coverage.xml, true", "web/lcov.info, true", "next-env.d.ts, true",
        "api/.flattened-pom.xml, true",
    "a.out, true", "nohup.out, true", "coverage.out, true", ".pytest_cache/v/, true",
    "tests/sum.out, false", "data.out, false", "build/.env, false"
  })
  void generatedFilesAreKnownByName(String path, boolean generated) {
    assertThat(GeneratedFiles.includes(path)).isEqualTo(generated);
  }

  @Test
  void aFileOfVersionOneOpensWhole() throws IOException {
    Secrets secrets = Secrets.read(Path.of("src/test/resources/secrets-v1")).orElseThrow();
    assertThat(secrets.names()).containsExactlyInAnyOrder(".env", "dist/");
    assertThat(secrets.isCopy(KEY.getBytes(UTF_8))).isTrue();
    assertThat(secrets.mask("PORT=3000\n(hunter2hunter2)"))
        .isEqualTo("[a secret, left out]\n([a secret, left out])");
  }

  @Test
  void theStoredRuleHoldsNoSecretAndIsRefusedIfTorn() throws IOException {
    write(".env.two\nlines", "KEY=another-one\n");
    Path file = root.resolve("rule");
    assertThat(Secrets.read(file)).isEmpty();
    for (Secrets secrets : List.of(Secrets.NONE, found())) {
      secrets.write(file);
      assertThat(Secrets.read(file)).contains(secrets);
    }
    String stored = Files.readString(file);
    assertThat(stored).doesNotContain("hunter2");
    Files.writeString(file, stored.substring(0, stored.length() - 3));
    assertThatThrownBy(() -> Secrets.read(file)).hasMessageContaining("damaged");
  }
}
