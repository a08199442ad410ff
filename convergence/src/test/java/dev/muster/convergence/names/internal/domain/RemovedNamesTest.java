package dev.muster.convergence.names.internal.domain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

class RemovedNamesTest {
  @TestFactory
  Stream<DynamicTest> eachCaseGivesItsNamesInEitherOrderAndWithAnyLineEnding() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/removed-names.txt")) {
      return Stream.of(new String(in.readAllBytes(), UTF_8).split("\\R== "))
          .skip(1)
          .map(text -> text.strip().lines().toList())
          .map(lines -> dynamicTest(lines.get(0), () -> check(lines)));
    }
  }

  @Test
  void aMinifiedOrBinaryFileIsNotRead() {
    assertThat(SourceFile.of("a.js", "var a=1;".repeat(300))).isEmpty();
    assertThat(SourceFile.of("a.js", "var a\0")).isEmpty();
    assertThat(SourceFile.of("a.js", "var a")).isPresent();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void noFileMakesTheSearchSlow() {
    for (String piece :
        List.of(
            "a<> ",
            "def ",
            "from a import (",
            "import a,",
            "use a::{",
            "let x ",
            " x = 1",
            "x,",
            "x.x",
            "/",
            "`\\",
            "\"\\",
            "<<AB ",
            "exports = {",
            "(x",
            "| x",
            "a> ",
            "class ",
            " ",
            "f\"{x}")) {
      String path = piece.matches("def.*|f.*") ? "a.py" : piece.startsWith("<<") ? "a.rb" : "a.js";
      for (int width : List.of(1, 390 / piece.length(), 1_990 / piece.length())) {
        List<String> lines = new ArrayList<>(List.of("", "x = 1"));
        lines.addAll(nCopies(10_000 / width / piece.length(), piece.repeat(width)));
        Map<String, List<String>> base = Map.of(path, lines);
        Map<String, List<String>> removal = Map.of(path, List.of("-" + piece, "-x = 1"));
        Map<String, List<String>> use = Map.of(path, List.of("+(x)", "+" + piece.repeat(width)));
        assertThat(
                RemovedNames.between(
                    new EditedFiles(base, removal, text -> text),
                    new EditedFiles(base, use, text -> text)))
            .allMatch(file -> file.path().equals(path));
      }
    }
  }

  private static void check(List<String> lines) {
    List<String> expected = new ArrayList<>();
    Map<String, Map<String, List<String>>> sections =
        Map.of("base", new TreeMap<>(), "one", new TreeMap<>(), "other", new TreeMap<>());
    List<String> section = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      String[] words = line.split(" ", 2);
      if (words[0].equals("found")) {
        expected.add(words[1]);
      } else if (sections.containsKey(words[0])) {
        section = new ArrayList<>();
        sections.get(words[0]).put(words[1], section);
      } else {
        section.add(line);
      }
    }
    for (UnaryOperator<String> saved :
        List.<UnaryOperator<String>>of(
            text -> text, text -> "\uFEFF" + text.replace("\n", "\r\n"))) {
      EditedFiles one = new EditedFiles(sections.get("base"), sections.get("one"), saved);
      EditedFiles other = new EditedFiles(sections.get("base"), sections.get("other"), saved);
      assertThat(describe(RemovedNames.between(one, other), true))
          .as(lines.get(0))
          .isEqualTo(expected);
      assertThat(describe(RemovedNames.between(other, one), false)).isEqualTo(expected);
    }
  }

  private static List<String> describe(List<Overlap> files, boolean removedByA) {
    List<String> found = new ArrayList<>();
    for (Overlap file : files) {
      for (RemovedName name : file.names().orElseThrow()) {
        assertThat(name.removedByA()).isEqualTo(removedByA);
        found.add(
            name.name()
                + " "
                + name.removedPath()
                + ":"
                + name.removedLine()
                + " "
                + file.path()
                + ":"
                + name.usedLine());
      }
    }
    return found;
  }

  /** A side in memory. Its edits keep each old line in its place, so a hunk is one line. */
  private static final class EditedFiles implements ChangedSources {
    private final Map<String, List<String>> base;
    private final UnaryOperator<String> saved;
    private final Map<FileChange, NameChanges> files = new LinkedHashMap<>();
    private final Map<FileChange, Optional<SourceFile>> after = new HashMap<>();

    EditedFiles(
        Map<String, List<String>> base,
        Map<String, List<String>> edits,
        UnaryOperator<String> saved) {
      this.base = base;
      this.saved = saved;
      edits.forEach(this::edit);
    }

    private void edit(String path, List<String> edits) {
      List<String> old = base.getOrDefault(path, List.of());
      List<String> now = new ArrayList<>(old);
      String target = path;
      for (String edit : edits) {
        if (edit.startsWith("+")) {
          now.add(edit.substring(1));
        } else if (edit.startsWith("-")) {
          now.replaceAll(line -> line.contains(edit.substring(1)) ? "" : line);
        } else if (edit.startsWith("move ")) {
          target = edit.substring(5);
        } else if (edit.contains(" -> ")) {
          String[] parts = edit.split(" -> ", 2);
          now.replaceAll(line -> line.replace(parts[0], parts[1]));
        }
      }
      List<Hunk> hunks = new ArrayList<>();
      IntStream.range(0, old.size())
          .filter(i -> !old.get(i).equals(now.get(i)))
          .forEach(i -> hunks.add(new Hunk(i + 1, 1, 1, old.get(i), now.get(i))));
      if (now.size() > old.size()) {
        hunks.add(new Hunk(old.size() + 1, 0, now.size() - old.size(), "", "new"));
      }
      FileChange change =
          edits.contains("delete")
              ? FileChange.deleted(path, "old")
              : base.containsKey(path)
                  ? FileChange.edited(path, "old", now.toString(), hunks).movedTo(target)
                  : FileChange.added(path, now.toString());
      after.put(change, change.isDeleted() ? Optional.empty() : source(target, now));
      files.put(change, NameChanges.of(change, before(path), after.get(change)));
    }

    private Optional<SourceFile> source(String path, List<String> lines) {
      return SourceFile.of(path, saved.apply(String.join("\n", lines) + "\n"));
    }

    @Override
    public Map<FileChange, NameChanges> files() {
      return files;
    }

    @Override
    public Optional<SourceFile> after(FileChange file) {
      return after.get(file);
    }

    @Override
    public Optional<SourceFile> before(String path) {
      return Optional.ofNullable(base.get(path)).flatMap(lines -> source(path, lines));
    }

    @Override
    public List<String> pathsWith(String word) {
      return paths().stream().filter(path -> base.get(path).toString().contains(word)).toList();
    }

    @Override
    public List<String> paths() {
      return List.copyOf(base.keySet());
    }
  }
}
