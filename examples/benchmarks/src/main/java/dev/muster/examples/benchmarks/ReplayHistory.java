package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Makes up a history of merges, the same each time. The files are like code, with braces and blank
 * lines that repeat, and the two sides of each merge edit, move, delete and add some of the same
 * few.
 */
final class ReplayHistory {
  private static final int FILES = 8;

  private final Random random = new Random(1);
  private final StringBuilder stream = new StringBuilder();
  private int marks;

  /** Input for {@code git fast-import}. */
  String stream(int merges) {
    int previous = 0;
    for (int i = 0; i < merges; i++) {
      Map<String, List<String>> files = new TreeMap<>();
      for (int file = 0; file < FILES; file++) {
        files.put("src/File" + file + ".java", code(8));
      }
      files.put("logo.bin", List.of("\0" + random.nextInt()));
      int base = commit(files, previous, 0);
      long common = random.nextLong();
      int ours = commit(changed(files, common), base, 0);
      int theirs = commit(changed(files, common), base, 0);
      previous = commit(files, ours, theirs);
    }
    return stream.toString();
  }

  private Map<String, List<String>> changed(Map<String, List<String>> base, long common) {
    Map<String, List<String>> files = new TreeMap<>();
    base.forEach((path, lines) -> files.put(path, new ArrayList<>(lines)));
    // Both sides make this one edit alike.
    requireNonNull(files.get("src/File0.java"))
        .set(Math.floorMod(common, 40), "  same(" + common + ");");
    for (int edits = 3 + random.nextInt(10); edits > 0; edits--) {
      String path = "src/File" + random.nextInt(FILES) + ".java";
      List<String> lines = files.get(path);
      if (lines == null) {
        continue;
      }
      int at = random.nextInt(lines.size());
      switch (random.nextInt(24)) {
        case 0 -> files.remove(path);
        case 1 ->
            files.put(
                path.replace("File", "Moved" + random.nextInt(2)),
                requireNonNull(files.remove(path)));
        case 2 -> files.put("src/New" + random.nextInt(2) + ".java", code(2));
        case 3 -> files.put("logo.bin", List.of("\0" + random.nextInt()));
        case 4, 5, 6, 7 -> lines.addAll(at, code(1));
        case 8, 9, 10, 11 ->
            lines.subList(at, Math.min(lines.size(), at + 1 + random.nextInt(4))).clear();
        default -> lines.set(at, statement());
      }
    }
    return files;
  }

  private List<String> code(int methods) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < methods; i++) {
      lines.addAll(
          List.of(
              "void method" + random.nextInt(100_000) + "() {", statement(), statement(), "}", ""));
    }
    return lines;
  }

  private String statement() {
    return "  call(" + random.nextInt(100_000) + ");";
  }

  private int commit(Map<String, List<String>> files, int parent, int other) {
    marks++;
    stream.append("commit refs/heads/main\nmark :").append(marks);
    stream
        .append("\ncommitter B <b@localhost> ")
        .append(1_700_000_000 + marks)
        .append(" +0000\n")
        .append(PlainGit.data("Work"));
    stream
        .append(parent == 0 ? "" : "from :" + parent + "\n")
        .append(other == 0 ? "" : "merge :" + other + "\n")
        .append("deleteall\n");
    files.forEach(
        (path, lines) ->
            stream
                .append("M 100644 inline ")
                .append(path)
                .append('\n')
                .append(PlainGit.data(String.join("\n", lines) + "\n")));
    return marks;
  }
}
