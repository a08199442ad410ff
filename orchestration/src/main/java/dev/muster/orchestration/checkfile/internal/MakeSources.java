package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** {@link Manifests} for a Makefile, whose lists of sources keep the new ones. */
record MakeSources(FileTree base, FileTree work, Predicate<String> isCheck) {
  private static final Pattern LINE_END = Pattern.compile("(?<!\\\\)(?<!\\\\\r)\n");

  /** A variable, a rule's prerequisites, or a compiler's command. */
  private static final Pattern LIST =
      Pattern.compile(
          "(?s)[^\t#][^;]*[=:][^;]*|\t@?(\\$[({](CC|CXX|JAVAC)[)}]|g?cc|[gc]\\+\\+|clang\\S*|javac) .*");

  private static final Pattern FILE = Pattern.compile("(\\$[({]\\w+[)}]/)?[\\w./][\\w./-]*\\.\\w+");

  /** Empty if no list has gained a source. */
  Optional<String> merged(String old, String now) {
    List<String> before = List.of(LINE_END.split(old, -1));
    List<String> after = List.of(LINE_END.split(now, -1));
    List<String> fresh =
        after.stream()
            .filter(line -> !before.contains(line) && LIST.matcher(line).matches())
            .toList();
    List<String> lines = new ArrayList<>();
    for (String line : before) {
      List<String> was = words(line);
      lines.add(
          fresh.stream().filter(other -> gainsSources(was, words(other))).findFirst().orElse(line));
      fresh.stream().filter(other -> appendsSources(was, words(other))).forEach(lines::add);
    }
    return Optional.of(String.join("\n", lines)).filter(text -> !text.equals(old));
  }

  private boolean appendsSources(List<String> old, List<String> now) {
    if (old.size() < 3 || now.size() < 3 || !now.subList(0, 2).equals(List.of(old.get(0), "+="))) {
      return false;
    }
    List<String> both = new ArrayList<>(old);
    both.addAll(now.subList(2, now.size()));
    return old.get(1).endsWith("=") && gainsSources(old, both);
  }

  /** Each must stand beside an old source of its kind: elsewhere it could take a runner's place. */
  private boolean gainsSources(List<String> old, List<String> now) {
    int at = 0;
    for (String word : now) {
      if (at < old.size() && word.equals(old.get(at))) {
        at++;
      } else if (at == 0
          || old.subList(at - 1, Math.min(at + 1, old.size())).stream()
              .noneMatch(next -> extension(next).equals(extension(word)) && isSource(next, false))
          || !isSource(word, true)) {
        return false;
      }
    }
    return at == old.size() && now.size() > at;
  }

  /** It goes by the file's name, since make may look in other folders, or build it as an object. */
  private boolean isSource(String word, boolean added) {
    if (!FILE.matcher(word).matches()) {
      return false;
    }
    String kind =
        extension(word).matches("o|obj|class") ? "c|cc|cpp|cxx|[sS]|java" : extension(word);
    Pattern name = Pattern.compile(Pattern.quote(UsualChecks.stem(word)) + "\\.(" + kind + ")");
    List<String> files =
        work.paths().stream()
            .filter(path -> base.paths().contains(path) != added)
            .filter(path -> name.matcher(RelativePaths.name(path)).matches())
            .toList();
    return !files.isEmpty() && files.stream().noneMatch(isCheck);
  }

  private static String extension(String word) {
    return word.substring(word.lastIndexOf('.') + 1);
  }

  private static List<String> words(String line) {
    return List.of(
        line.replaceAll("\\\\\r?\n", " ")
            .replaceFirst("[:?+]*=|:", " $0 ")
            .strip()
            .split("\\s+", -1));
  }
}
