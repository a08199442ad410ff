package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Looks at how one tree differs from the run's start. Every call blocks. */
record WorkInspector(Git git, String start, String tree) {
  private static final int MOST_FILES = 2000;
  private static final int MOST_CONFLICTS = 100;

  /** The line between the two sides is no evidence: it also underlines a heading. */
  private static final String MARKER = "^(<{7}|>{7})([[:space:]]|$)";

  List<FileTally> files() {
    return git
        .run("diff-tree", "-r", "-z", "--numstat", "--no-renames", "--no-textconv", start, tree)
        .paths()
        .stream()
        .limit(MOST_FILES)
        .map(line -> line.toString().split("\t", 3))
        .map(fields -> new FileTally(fields[2], count(fields[0]), count(fields[1])))
        .toList();
  }

  /** The files that have more markers than they had, under this name or an earlier one. */
  List<String> conflictMarkers(Set<String> allowed) {
    List<GitPath> fields =
        git.run(
                "diff-tree",
                "-r",
                "-z",
                "-M",
                "--text",
                "--no-textconv",
                "-G" + MARKER,
                start,
                tree)
            .paths();
    List<String> found = new ArrayList<>();
    for (int at = 0; at < fields.size() && found.size() < MOST_CONFLICTS; at++) {
      String[] entry = fields.get(at).raw().split(" ", -1);
      at += entry[4].startsWith("R") ? 2 : 1;
      String path = fields.get(at).name();
      if (!allowed.contains(path) && markers(entry[3]) > markers(entry[2])) {
        found.add(path);
      }
    }
    return found;
  }

  private int markers(String blob) {
    String counted =
        blob.matches("0+")
            ? ""
            : git.attempt("grep", "--no-color", "-ahcE", MARKER, blob, "--").text();
    return count(counted.substring(counted.lastIndexOf(':') + 1));
  }

  private static int count(String digits) {
    return digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
  }
}
