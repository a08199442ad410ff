package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The diff that reviewers are given. Each changed path is in it, with its text or as a file whose
 * text cannot be shown. A file's content decides which, and no attribute or setting. Every call
 * blocks.
 */
public record ReviewDiff(Git git) {
  /** Each overrides a setting by which the user's git would hide a change or reshape its diff. */
  private static final List<String> DIFF =
      List.of(
          "diff",
          "--no-ext-diff",
          "--no-textconv",
          "--no-color",
          "--no-relative",
          "--src-prefix=a/",
          "--dst-prefix=b/",
          "--find-renames",
          "--unified=3",
          "--inter-hunk-context=0",
          "--submodule=short",
          "--ignore-submodules=none");

  /** The characters of paths that fit on one command line, on every platform. */
  private static final int PATHS_LIMIT = 24_000;

  private static final String EXCEPT = ":(top,literal,exclude)";
  private static final String NO_LINE_COUNTS = "-\t-\t";

  /**
   * Writes the diff between two trees or commits.
   *
   * @param file in a folder of the caller's, where another file is made beside it
   * @param withheld changed paths whose content the second tree lacks
   */
  public void write(Path file, String before, String after, List<GitPath> withheld)
      throws IOException {
    List<String> text = textCalledBinary(before, after);
    diff(file, List.of(before, after), text.stream().map(path -> EXCEPT + path));
    try (OutputStream out = Files.newOutputStream(file, APPEND)) {
      if (!text.isEmpty()) {
        Path more = file.resolveSibling(file.getFileName() + ".text");
        diff(
            more,
            List.of("--text", before, after),
            text.stream().map(path -> ":(top,literal)" + path));
        Files.copy(more, out);
      }
      for (GitPath path : withheld) {
        String a = quoted("a/", path);
        String b = quoted("b/", path);
        out.write(
            ("diff --git " + a + " " + b + "\nBinary files " + a + " and " + b + " differ\n")
                .getBytes(UTF_8));
      }
    }
  }

  /**
   * The changes in the work tree that no tree can hold: new repositories inside it, and submodules
   * that differ from the index.
   */
  public List<GitPath> inOtherRepositories() {
    List<GitPath> found = new ArrayList<>();
    git.run("ls-files", "-z", "--others", "--exclude-standard").paths().stream()
        .filter(GitPath::isFolder)
        .forEach(folder -> found.add(new GitPath(folder.raw().replaceFirst("/$", ""))));
    List<GitPath> fields = git.run("diff-files", "-z", "--ignore-submodules=none").paths();
    for (int i = 0; i < fields.size(); i += 2) {
      if (fields.get(i).raw().startsWith(":160000 160000 ")) {
        found.add(fields.get(i + 1));
      }
    }
    return found;
  }

  private void diff(Path file, List<String> what, Stream<String> paths) {
    git.run(
        Stream.of(
                DIFF.stream(), Stream.of("--output=" + file), what.stream(), Stream.of("--"), paths)
            .flatMap(words -> words)
            .toArray(String[]::new));
  }

  private List<String> textCalledBinary(String before, String after) {
    Set<GitPath> binary =
        git
            .run("diff-tree", "-r", "-z", "--no-renames", "--numstat", before, after)
            .paths()
            .stream()
            .map(GitPath::raw)
            .filter(line -> line.startsWith(NO_LINE_COUNTS))
            .map(line -> new GitPath(line.substring(NO_LINE_COUNTS.length())))
            .collect(toSet());
    if (binary.isEmpty()) {
      return List.of();
    }
    TreeChanges changes = new TreeChanges(git);
    List<TreeChanges.Entry> sides =
        Stream.concat(
                changes.between(before, after).stream(), changes.between(after, before).stream())
            .filter(side -> binary.contains(side.path()))
            .toList();
    changes.matching(sides, file -> !isText(file)).forEach(side -> binary.remove(side.path()));
    List<String> paths = new ArrayList<>();
    int room = PATHS_LIMIT;
    for (String path : binary.stream().map(GitPath::name).sorted().toList()) {
      room -= EXCEPT.length() + path.length() + 3;
      if (room >= 0) {
        paths.add(path);
      }
    }
    return paths;
  }

  /** UTF-8, in which a few NUL bytes change nothing. In UTF-16 every other byte is one. */
  private static boolean isText(ChangedFile file) {
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(file.start().getBytes(ISO_8859_1)));
    } catch (CharacterCodingException e) {
      return false;
    }
    return file.size() == file.start().length()
        && 4 * file.start().chars().filter(c -> c == 0).count() <= file.size();
  }

  private static String quoted(String prefix, GitPath path) {
    return path.raw()
        .chars()
        .mapToObj(octet -> "\\" + Integer.toOctalString(01000 | octet).substring(1))
        .collect(joining("", "\"" + prefix, "\""));
  }
}
