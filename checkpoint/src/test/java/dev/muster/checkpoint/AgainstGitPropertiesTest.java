package dev.muster.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.text.internal.DiffWriter;
import dev.muster.checkpoint.text.internal.LineDiff;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Our ignore rules and diffs, with real git as the judge. */
class AgainstGitPropertiesTest {
  private Path root;

  @BeforeProperty
  void makeRepository() throws IOException {
    root = Files.createTempDirectory("muster-git-").toRealPath();
    Folders.sh(
        root,
        "git init -q; mkdir -p {a,ab,c}/{a,b}; touch {.,a,ab,c,a/a,a/b,c/a}/{b.c,B,'x y','!z',']',1,-,'*'}");
  }

  @AfterProperty
  void removeRepository() {
    Folders.sh(root, "rm -rf \"$PWD\"");
  }

  @Provide
  Arbitrary<String> ignoreFiles() {
    return Arbitraries.of(
            "a",
            "a",
            "b",
            "c",
            "B",
            ".c",
            "/",
            "/",
            "/",
            "*",
            "*",
            "/**/",
            "**/",
            "/**",
            "?",
            "!",
            "\\",
            " ",
            "#",
            "[a-c]",
            "[!a]",
            "[]-]",
            "[[:digit:][:upper:]]",
            "[",
            "x y",
            "z")
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(parts -> String.join("", parts))
        // Where a literal meets two stars, git's own answer has varied between its versions.
        .filter(pattern -> !pattern.matches(".*[^/*]\\*\\*+/.*|.*\\\\/.*|.*\\[.*/.*"))
        .list()
        .ofMaxSize(5)
        .map(lines -> String.join("\n", lines));
  }

  @Property(tries = 30, seed = "7")
  void weCaptureWhatGitWouldAdd(
      @ForAll("ignoreFiles") String top, @ForAll("ignoreFiles") String inner) throws IOException {
    Files.writeString(root.resolve(".gitignore"), top);
    Files.writeString(root.resolve("a/.gitignore"), inner);
    VirtualScheduler time = new VirtualScheduler();
    try (Checkpoints checkpoints =
        Checkpoints.builder()
            .store(SnapshotStore.inMemory())
            .fileEvents(FileEvents.none())
            .scheduler(time)
            .executor(time)
            .build()) {
      List<Uncovered> left =
          time.await(checkpoints.take(root).thenCompose(taken -> checkpoints.plan(taken.id())))
              .uncovered();

      assertThat(Folders.contents(root).keySet())
          .filteredOn(path -> Files.isRegularFile(root.resolve(path)))
          .filteredOn(
              path -> left.stream().noneMatch(above -> (path + "/").startsWith(above.path() + "/")))
          .containsExactlyInAnyOrderElementsOf(
              Folders.sh(root, "git ls-files -o --exclude-standard").lines().toList());
    }
  }

  @Tag("sweep")
  @Property(tries = 300, seed = "7")
  void weCaptureWhatGitWouldAddAtLength(
      @ForAll("ignoreFiles") String top, @ForAll("ignoreFiles") String inner) throws IOException {
    weCaptureWhatGitWouldAdd(top, inner);
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a\n", "b\n", "c\r\n", "\n", "d", "1\n2\n3\n4\n5\n6\n7\n")
        .list()
        .ofMinSize(1)
        .ofMaxSize(15)
        .map(lines -> String.join("", lines));
  }

  @Property(tries = 100, seed = "7")
  void gitCanApplyOurDiffs(@ForAll("texts") String old, @ForAll("texts") String fresh)
      throws IOException {
    Snapshots texts = new Snapshots(SnapshotStore.inMemory());
    Function<String, PathContent> file =
        text -> new PathContent(PathContent.Kind.FILE, 0644, texts.keep(text));
    Files.writeString(root.resolve("file"), old);
    if (!old.equals(fresh)) {
      Files.writeString(
          root.resolve("patch"),
          new DiffWriter(texts)
              .write(new PathChange("file", file.apply(old), file.apply(fresh)))
              .text());
      Folders.sh(root, "git apply --whitespace=nowarn patch");
    }
    assertThat(Files.readString(root.resolve("file"))).isEqualTo(fresh);
  }

  @Example
  void theRangeOfAnEmptyFileStartsAtZeroAsInGit() {
    Snapshots texts = new Snapshots(SnapshotStore.inMemory());
    PathContent empty = new PathContent(PathContent.Kind.FILE, 0644, texts.keep(""));
    PathContent full = new PathContent(PathContent.Kind.FILE, 0644, texts.keep("@@ -1,0 \n"));
    DiffWriter writer = new DiffWriter(texts);

    assertThat(writer.write(new PathChange("f", empty, full)).text())
        .isEqualTo("--- a/f\n+++ b/f\n@@ -0,0 +1,1 @@\n+@@ -1,0 \n");
    assertThat(writer.write(new PathChange("f", full, empty)).text())
        .isEqualTo("--- a/f\n+++ b/f\n@@ -1,1 +0,0 @@\n-@@ -1,0 \n");
    assertThat(writer.write(new PathChange("f", PathContent.ABSENT, empty)).text())
        .isEqualTo("--- /dev/null\n+++ b/f\n");
  }

  @Property(tries = 300, seed = "7")
  void editsThatStandApartAreBothKept(
      @ForAll("texts") String head,
      @ForAll("texts") String tail,
      @ForAll("texts") String newHead,
      @ForAll("texts") String newTail) {
    String middle =
        IntStream.range(100, 300).mapToObj(n -> "\n" + n).collect(Collectors.joining()) + "\n";
    assertThat(
            LineDiff.merge(head + middle + tail, newHead + middle + tail, head + middle + newTail))
        .contains(newHead + middle + newTail);
  }
}
