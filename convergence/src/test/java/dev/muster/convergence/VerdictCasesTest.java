package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What two worktrees' edits come to. */
class VerdictCasesTest extends RadarFixture {
  @Test
  void theSameLineIsHotThoughOneSideShiftedIt() {
    main.worktree("a").edit("f.txt", 20, "a").prepend("f.txt", 3);
    main.worktree("b").edit("f.txt", 20, "b");
    assertThat(found()).containsExactly("a b hot content f.txt [20]");
  }

  @Test
  void linesAddedAtTheTopDoNotMeetAnEditBelow() {
    main.worktree("a").prepend("f.txt", 20);
    main.worktree("b").edit("f.txt", 15, "b");
    assertThat(found()).containsExactly("a b soft content f.txt [1, 15]");
  }

  @Test
  void linesThatTouchAreHotAndLinesApartAreSoft() {
    main.worktree("a").edit("f.txt", 20, "a").edit("src/g.txt", 20, "a").commit();
    main.worktree("b").edit("f.txt", 21, "b").edit("src/g.txt", 22, "b").git("add", "f.txt");
    assertThat(found())
        .containsExactly("a b hot content f.txt [20-21]", "a b soft content src/g.txt [20, 22]");
  }

  @Test
  void theSameEditIsSoft() {
    main.worktree("a").edit("f.txt", 20, "same").edit("src/g.txt", 9, "same");
    main.worktree("b")
        .edit("f.txt", 20, "same")
        .edit("src/g.txt", 9, "same")
        .edit("src/g.txt", 30, "b");
    assertThat(found())
        .containsExactly("a b soft identical f.txt [20]", "a b soft content src/g.txt [9, 30]");
  }

  @Test
  void aDeletionAgainstAnEditIsHot() {
    main.worktree("a").delete("f.txt");
    main.worktree("b").edit("f.txt", 7, "b");
    assertThat(found()).containsExactly("a b hot delete-edit f.txt [7]");
  }

  @Test
  void differentUntrackedFilesAndBinariesAreHot() {
    main.write("logo.bin", "\0old").write(".gitignore", "*.log\n").commit();
    main.worktree("a").write("new/n.txt", "a").write("logo.bin", "\0a").write("x.log", "a");
    main.worktree("b").write("new/n.txt", "b").write("logo.bin", "\0b").write("x.log", "b");
    assertThat(found()).containsExactly("a b hot binary logo.bin", "a b hot add-add new/n.txt");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMovedFileIsHotOnlyIfTheEditsClash(boolean withGit) {
    TestWorktree a = main.worktree("a");
    TestWorktree b = main.worktree("b").edit("f.txt", 20, "b");
    Radar radar = radar();
    if (withGit) {
      a.git("mv", "f.txt", "moved.txt");
    } else {
      a.move("f.txt", "moved.txt");
    }
    assertThat(describe(scan(radar))).containsExactly("a b soft content moved.txt [20]");
    a.edit("moved.txt", 5, "a");
    assertThat(describe(scan(radar))).containsExactly("a b soft content moved.txt [5, 20]");
    b.edit("f.txt", 5, "b");
    assertThat(describe(scan(radar))).containsExactly("a b hot content moved.txt [5]");
  }

  @Test
  void conflictsOverPathsAreHot() {
    main.worktree("a").move("f.txt", "one.txt").move("src", "lib").write("x", "a file");
    main.worktree("b")
        .move("f.txt", "two.txt")
        .write("src/new.txt", "b")
        .write("x/y", "in a folder");
    assertThat(found())
        .containsExactly(
            "a b hot rename f.txt",
            "a b hot rename lib/new.txt",
            "a b hot rename one.txt",
            "a b hot rename two.txt",
            "a b hot file-folder x");
  }

  @Test
  void aMovedFolderIsSeenThoughNoFileIsShared() {
    main.worktree("a").move("src", "lib");
    main.worktree("b").write("src/new.txt", "b");
    assertThat(found()).containsExactly("a b hot rename lib/new.txt");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "two words.txt",
        "\"quo'te\".txt",
        "café/ñandú.txt",
        "-rf",
        ":(top)*",
        "line\nbreak",
        "tab\t",
        "a b/ b/c"
      })
  void oddNamesAreKept(String name) {
    assumeTrue(
        name.chars().allMatch(c -> c < 128)
            || "UTF-8".equals(System.getProperty("sun.jnu.encoding")));
    main.write(name, TestWorktree.lines("odd", 10)).commit();
    TestWorktree a = main.worktree("a").edit(name, 4, "a");
    TestWorktree b = main.worktree("b");
    Radar radar = radar();
    b.edit(name, 4, "b").write(name + "2", "b");
    a.write(name + "2", "a");
    assertThat(describe(scan(radar)))
        .containsExactly("a b hot content " + name + " [4]", "a b hot add-add " + name + "2");
    b.edit(name, 4, "a");
    assertThat(describe(scan(radar))).contains("a b soft identical " + name + " [4]");
  }

  @Test
  void linesThatScanLikeADiffOrAreHugeAreOnlyLines() {
    main.edit("f.txt", 3, "-- a/f.txt").edit("f.txt", 30, "x".repeat(1 << 20)).commit();
    main.worktree("a")
        .edit("f.txt", 3, "++ b/other\n@@ -9 +9 @@\ndiff --git a b\nindex 1..2")
        .edit("f.txt", 33, "y".repeat(1 << 20));
    main.worktree("b").edit("f.txt", 9, "\\ No newline").edit("f.txt", 30, "b");
    assertThat(found()).containsExactly("a b hot content f.txt [30]");
  }

  @Test
  void aMissingLastLineBreakIsAnEdit() {
    TestWorktree a = main.worktree("a");
    a.write("f.txt", a.read("f.txt").stripTrailing());
    TestWorktree b = main.worktree("b");
    b.write("f.txt", b.read("f.txt") + "more\n");
    assertThat(found()).containsExactly("a b hot content f.txt [40]");
  }

  @Test
  void diffSettingsMakeNoDifference() {
    main.edit("f.txt", 11, "").write(".gitattributes", "*.txt diff=odd\n").commit();
    main.worktree("a").edit("f.txt", 10, "a").edit("f.txt", 12, "a").edit("f.txt", 16, "a");
    main.worktree("b").edit("f.txt", 14, "b").edit("f.txt", 16, "b");
    List<String> plain = found();
    for (String setting :
        List.of(
            "diff.noprefix=true",
            "diff.mnemonicPrefix=true",
            "diff.interHunkContext=9",
            "diff.external=false",
            "diff.odd.textconv=false",
            "diff.odd.command=false",
            "diff.suppressBlankEmpty=true",
            "diff.context=7",
            "color.ui=always",
            "status.showUntrackedFiles=no",
            "status.branch=true",
            "core.abbrev=5")) {
      main.git("config", setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    assertThat(found()).isEqualTo(plain).containsExactly("a b hot content f.txt [16]");
  }

  @Test
  void lineEndingsAreReadAsTheUsersGitReadsThem() {
    main.write("kept.txt", TestWorktree.lines("kept", 9).replace("\n", "\r\n")).commit();
    main.git("config", "core.autocrlf", "true");
    TestWorktree a = main.worktree("a");
    TestWorktree b = main.worktree("b");
    Radar radar = radar();
    assertThat(a.read("f.txt")).contains("\r\n");
    a.edit("f.txt", 5, "a\r").edit("kept.txt", 2, "a\r");
    b.write("f.txt", TestWorktree.lines("f", 40)).edit("f.txt", 30, "b").edit("kept.txt", 8, "b\r");
    assertThat(describe(scan(radar)))
        .containsExactly("a b soft content f.txt [5, 30]", "a b soft content kept.txt [2, 8]");
  }

  @Test
  void aUnionMergeIsSoft() {
    main.write(".gitattributes", "f.txt merge=union\n").commit();
    TestWorktree a = main.worktree("a").edit("f.txt", 20, "a");
    main.worktree("b").edit("f.txt", 20, "b");
    Radar radar = radar();
    assertThat(describe(radar.report())).containsExactly("a b soft content f.txt [20]");
    assertThat(radar.report().whoElseChanged("a", "f.txt", new LineRange(20, 20))).isEmpty();
    a.delete(".gitattributes");
    assertThat(describe(scan(radar))).containsExactly("a b hot content f.txt [20]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPairThatConflictsInOneDirectionOnlyIsHot(boolean fromTheBase) {
    main.worktree("a").edit("f.txt", 20, "a");
    if (fromTheBase) {
      main.write(".gitattributes", "f.txt merge=union\n").commit();
    }
    TestWorktree b =
        main.worktree("b").write(".gitattributes", "f.txt merge=union\n").edit("f.txt", 20, "b");
    assertThat(found()).containsExactly("a b hot content f.txt [20]");
    try (WorkspaceDiffer differ = WorkspaceDiffer.git(main.root(), "main")) {
      assertThat(
              CollisionClassifier.classify(differ.diff(folder.resolve("a")), differ.diff(b.root()))
                  .files())
          .anyMatch(Overlap::isHot);
    }
  }

  @Test
  void aDirtySubmoduleIsNothingAndAMovedOneIsAChange() {
    TestWorktree library = TestWorktree.create(folder.resolve("library"));
    main.git("submodule", "add", "-q", library.root().toString(), "lib");
    main.commit();
    List<TestWorktree> inner = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      TestWorktree side = main.worktree(name);
      side.git("submodule", "update", "--init", "-q");
      inner.add(
          new TestWorktree(side.root().resolve("lib")).edit("f.txt", 1, name).write("new", name));
    }
    Radar radar = radar();
    assertThat(describe(scan(radar))).isEmpty();
    inner.forEach(TestWorktree::commit);
    inner.get(0).commit();
    main.write("other", "");
    assertThat(describe(scan(radar))).containsExactly("a b hot binary lib");
  }

  @Test
  void theLastOfTwoHundredSharedFilesMakesThePairHot() {
    List<String> names = IntStream.range(1000, 1200).mapToObj(n -> "many/" + n).toList();
    names.forEach(name -> main.write(name, TestWorktree.lines(name, 9)));
    main.commit();
    TestWorktree a = main.worktree("a");
    TestWorktree b = main.worktree("b");
    names.forEach(name -> a.edit(name, 1, "a"));
    names.forEach(name -> b.edit(name, name.equals("many/1199") ? 1 : 9, "b"));
    Collision collision = scanOnce(builder(main)).collisions().get(0);
    assertThat(collision.severity()).isEqualTo(CollisionSeverity.HOT);
    assertThat(collision.files())
        .hasSize(200)
        .filteredOn(Overlap::isHot)
        .extracting(Overlap::path)
        .containsExactly("many/1199");
  }

  @Test
  void migrationsWithOneNumberAreSoftWithAKindOfTheirOwn() {
    main.worktree("a").write("db/0020_a.sql", "create table a");
    main.worktree("b").write("db/0020_b.sql", "create table b");
    assertThat(found())
        .containsExactly(
            "a b soft migration-number db/0020_a.sql", "a b soft migration-number db/0020_b.sql");
  }

  @Test
  void aRepositoryWithLongIdsWorks() {
    TestWorktree repo = TestWorktree.create(folder.resolve("long"), "--object-format=sha256");
    repo.worktree("a").edit("src/g.txt", 3, "a");
    TestWorktree b = repo.worktree("b");
    Radar radar = start(builder(repo).allWorktrees());
    scan(radar);
    b.edit("src/g.txt", 3, "b");
    assertThat(describe(scan(radar))).containsExactly("a b hot content src/g.txt [3]");
  }

  @Test
  void filesOutsideASparseCheckoutAreNotDeleted() {
    TestWorktree a = main.worktree("a");
    main.worktree("b").edit("src/g.txt", 3, "b").edit("f.txt", 3, "b");
    Radar radar = radar();
    a.git("sparse-checkout", "set", "--sparse-index", "docs");
    assertThat(describe(scan(radar))).isEmpty();
    a.edit("f.txt", 3, "a");
    assertThat(describe(scan(radar))).containsExactly("a b hot content f.txt [3]");
  }

  @ParameterizedTest
  @CsvSource({
    "-diff, 20, 'hot content f.txt [20]'",
    "-diff, 30, 'soft content f.txt [20, 30]'",
    "-merge, 20, hot binary f.txt",
    "merge=binary, 30, hot binary f.txt",
    "binary, 30, hot binary f.txt"
  })
  void linesFollowHowAFileMergesAndNotHowItIsShown(String attribute, int line, String verdict) {
    main.write(".gitattributes", "f.txt " + attribute + "\n").commit();
    main.worktree("x").edit("f.txt", 20, "x");
    main.worktree("y").edit("f.txt", line, "y");
    assertThat(found()).containsExactly("x y " + verdict);
  }
}
