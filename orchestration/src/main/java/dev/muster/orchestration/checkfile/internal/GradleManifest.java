package dev.muster.orchestration.checkfile.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@link Manifests} for Gradle's scripts, which it reads as nested statements. */
final class GradleManifest {
  private static final int DEEPEST = 16;
  private static final Pattern CONTAINER =
      Pattern.compile("dependencies|constraints|repositories|subprojects|allprojects|ext");
  private static final Pattern DEPENDENCY =
      Pattern.compile(
          "(?si)\\w*(implementation|api|compile|compileOnly|runtime|runtimeOnly|processor|kapt|ksp)[ (][^{]*");
  private static final Pattern VERSION =
      Pattern.compile(
          "(?s)((def|val|var) |ext\\.)?\\w*[vV]ersion ?= ?(['\"])[\\w.+-]+\\3|include[ (][\\w\\s'\":,.)-]+");

  /**
   * @param within the headers of the blocks around it
   */
  private record Statement(List<String> within, int from, int to, String text) {
    boolean isDependency() {
      if (!within.stream().allMatch(CONTAINER.asMatchPredicate())) {
        return false;
      }
      return within.contains("repositories")
          || (within.contains("dependencies") ? DEPENDENCY : VERSION)
              .matcher(text.replaceFirst("(?s)\\s*\\{\\s*exclude[^{}]*}$", ""))
              .matches();
    }

    /** Without the version. */
    String identity() {
      return within
          + text.replaceFirst("(?s)^([\\w. ]+)=.*", "$1")
              .replaceAll("(:[\\w.-]+):[^'\":]+(?=['\"])|version ?[:=] ?['\"][^'\"]*", "$1")
              .replaceAll("[\\s'\"()]", "");
    }
  }

  private GradleManifest() {}

  static String merged(String old, String now) {
    List<Statement> before = statements(old);
    List<Statement> after = statements(now);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    boolean lost = false;
    for (Statement was : before.stream().filter(Statement::isDependency).toList()) {
      Optional<Statement> same = twin(after, was);
      lost |= same.isEmpty();
      text.append(old, copied, was.from()).append(same.orElse(was).text());
      copied = was.to();
    }
    if (!lost && others(before).equals(others(after))) {
      return now;
    }
    text.append(old, copied, old.length());
    for (Statement added : after) {
      if (added.isDependency() && twin(before, added).isEmpty()) {
        added.within().forEach(header -> text.append('\n').append(header).append(" {"));
        text.append('\n').append(added.text()).append("\n}".repeat(added.within().size()));
        text.append('\n');
      }
    }
    return text.toString();
  }

  private static Optional<Statement> twin(List<Statement> among, Statement statement) {
    return among.stream()
        .filter(other -> other.isDependency() && other.identity().equals(statement.identity()))
        .findFirst();
  }

  private static List<String> others(List<Statement> all) {
    return all.stream()
        .filter(statement -> !statement.isDependency())
        .map(statement -> statement.within() + statement.text().replaceAll("\\s+", " "))
        .toList();
  }

  private static List<Statement> statements(String text) {
    List<Statement> found = new ArrayList<>();
    read(text, SourceMask.ofGradle(text), 0, text.length(), List.of(), found);
    return found;
  }

  private static void read(
      String text, String mask, int from, int to, List<String> within, List<Statement> found) {
    for (int at = from; at < to; at++) {
      if (Character.isWhitespace(mask.charAt(at)) || mask.charAt(at) == ';') {
        continue;
      }
      int start = at;
      int end = at;
      while (at < to && mask.charAt(at) != ';' && !isLineEnd(mask, at, end)) {
        char c = mask.charAt(at);
        at = "([{".indexOf(c) >= 0 ? Math.min(to, SourceMask.afterBrackets(mask, at)) : at + 1;
        end = Character.isWhitespace(c) ? end : at;
      }
      int brace = mask.substring(start, end).indexOf('{');
      String header = brace < 0 ? "" : mask.substring(start, start + brace).strip();
      if (CONTAINER.matcher(header).matches()
          && SourceMask.afterBrackets(mask, start + brace) == end
          && within.size() < DEEPEST) {
        List<String> inner = new ArrayList<>(within);
        inner.add(header);
        read(text, mask, start + brace + 1, end - 1, inner, found);
      } else {
        found.add(new Statement(within, start, end, text.substring(start, end)));
      }
    }
  }

  private static boolean isLineEnd(String mask, int at, int lastWordEnd) {
    return mask.charAt(at) == '\n' && mask.charAt(lastWordEnd - 1) != ',';
  }
}
