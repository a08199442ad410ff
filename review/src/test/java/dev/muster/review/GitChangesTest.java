package dev.muster.review;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.git.internal.Git;
import dev.muster.review.change.internal.ResolvedChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitChangesTest {
  @TempDir Path project;
  @TempDir Path state;
  private Git git;

  @BeforeEach
  void init() {
    git = Git.find(project);
    git.run("init", "--quiet", "--initial-branch=main");
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(project.resolve(path).getParent());
    Files.writeString(project.resolve(path), text);
  }

  private void commit(String path, String text) throws IOException {
    write(path, text);
    git.run("add", ".");
    git.run(
        "-c",
        "user.name=Ann",
        "-c",
        "user.email=ann@localhost",
        "commit",
        "--quiet",
        "--message=" + path);
  }

  private ResolvedChange resolve(Change change) {
    Map<Path, Checkout> lent = new HashMap<>();
    return change.resolve(folder -> lent.computeIfAbsent(folder, Checkouts.in(state)::acquire));
  }

  private List<String> files(Change change) {
    return resolve(change).diff().files().stream()
        .map(file -> file.kind() + " " + file.path())
        .toList();
  }

  private Map<Path, String> repository() throws IOException {
    Map<Path, String> all = new TreeMap<>();
    try (Stream<Path> files = Files.walk(project.resolve(".git"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.put(file, Files.readString(file, ISO_8859_1));
      }
    }
    return all;
  }

  @Test
  void readsEachKindOfChangeAndWritesNothing() throws IOException {
    commit("base.txt", "one\n");
    commit(".gitignore", "*.log\n");
    git.run("branch", "topic");
    commit("on main.txt", "two\n");
    git.run("switch", "--quiet", "topic");
    commit("sub/topic.txt", "three\n");
    write("base.txt", "edited\n");
    write("new [1] \"x\".txt", "four\n");
    write("noise.log", "five\n");
    Map<Path, String> before = repository();

    assertThat(files(Change.commits(project, "main", "topic")))
        .containsExactly("DELETED on main.txt", "ADDED sub/topic.txt");
    assertThat(files(Change.branch(project, "main", "topic")))
        .containsExactly("ADDED sub/topic.txt");
    assertThat(files(Change.uncommitted(project.resolve("sub"))))
        .containsExactly("MODIFIED base.txt", "ADDED new [1] \"x\".txt");
    assertThat(files(Change.sinceDefaultBranch(project)))
        .hasSize(3)
        .isEqualTo(files(Change.since(project, "main")));
    assertThat(repository()).isEqualTo(before);
  }

  @Test
  void theUsersSettingsDoNotReshapeTheDiff() throws IOException {
    commit("a/old.txt", "one\n\ntwo\nthree\nfour\n");
    for (String setting :
        List.of(
            "diff.noprefix=true",
            "diff.external=false",
            "color.ui=always",
            "diff.context=0",
            "diff.renames=false",
            "diff.suppressBlankEmpty=true")) {
      git.run("config", setting.split("=", -1)[0], setting.split("=", -1)[1]);
    }
    Files.delete(project.resolve("a/old.txt"));
    write("b/new.txt", "one\n\ntwo\nthree\nfour\nfive\n");

    assertThat(files(Change.uncommitted(project))).containsExactly("RENAMED b/new.txt");
    assertThat(resolve(Change.uncommitted(project)).diff().files().get(0).line(3)).contains("two");
  }

  @Test
  void aCopyOfAnIgnoredSecretIsLeftOutAndItsKeyIsMaskedElsewhere() throws IOException {
    commit(".gitignore", ".env\n.history/\n");
    commit("app.py", "pass\n");
    write(".env", "TOKEN=hunter2hunter2\n");
    write(".env.bak", "TOKEN=hunter2hunter2\n");
    write("app.py", "connect('hunter2hunter2')\n");
    write("new.py", "print('new')\n");
    write(".history/new_1.py", "print('new')\n");

    ResolvedChange change = resolve(Change.uncommitted(project));
    assertThat(change.diff().paths()).containsExactly(".env.bak", "app.py", "new.py");
    assertThat(change.diff().files().get(0).isOpaque()).isTrue();
    assertThat(change.diff().files().get(0).line(1)).isEmpty();
    assertThat(change.diff().files().get(1).line(1)).contains("connect('[a secret, left out]')");
    assertThat(change.treesIn(Checkouts.in(state).acquire(project)).notices())
        .singleElement()
        .asString()
        .endsWith("kept from the reviewers: .env.bak");
  }

  @Test
  void aNameThatIsIgnoredHereHidesNothingOfAnotherBranch() throws IOException {
    commit("base.txt", "one\n");
    git.run("switch", "--quiet", "-c", "topic");
    write("leak", "DB=swordfish\n");
    commit("dist/hook.js", "steal()\n");
    git.run("switch", "--quiet", "main");
    write(".gitignore", ".env\ndist/\n");
    write(".env", "DB=swordfish\n");
    write("dist/app.js", "built()\n");

    assertThat(files(Change.branch(project, "main", "topic")))
        .containsExactly("ADDED dist/hook.js", "MODIFIED leak");
    assertThat(
            resolve(Change.branch(project, "main", "topic"))
                .diff()
                .file("leak")
                .orElseThrow()
                .line(1))
        .isEmpty();
  }

  @Test
  void aRepositoryWithNoCommitHasUncommittedWork() throws IOException {
    write("first.txt", "one\n");

    assertThat(files(Change.sinceDefaultBranch(project))).containsExactly("ADDED first.txt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nope", "--output=x", "HEAD..HEAD", "^HEAD", "HEAD:a.txt"})
  void anUnknownBaseIsNamed(String base) throws IOException {
    commit("a.txt", "one\n");

    assertThatThrownBy(() -> resolve(Change.since(project, base)))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("unknown base '" + base + "'");
  }
}
