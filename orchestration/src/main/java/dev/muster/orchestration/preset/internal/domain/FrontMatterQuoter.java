package dev.muster.orchestration.preset.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adds the quotes that people leave out of front matter: a description holds a colon, or runs on
 * over unindented lines of dialogue. The tools that these files are written for accept that, and a
 * YAML parser does not. What could be a restriction is never quoted, so it is read or is an error.
 */
final class FrontMatterQuoter {
  private static final Pattern KEY =
      Pattern.compile("[\"']?([A-Za-z_][\\w.-]{0,60}+)[\"']?\\h*+:(?!//)(.*)", Pattern.DOTALL);
  private static final Pattern KEY_LIKE =
      Pattern.compile("(?m)^[\\h\"']*+([A-Za-z][\\w -]{0,60}+)[\\h\"']*+[:=：]");
  private static final Pattern INDENT = Pattern.compile("(?m)^\\h++");
  private static final Pattern PLAIN = Pattern.compile("[^\"'>|&*!#]");
  private static final Set<String> DIALOGUE =
      Set.of("user", "assistant", "context", "example", "examples", "commentary", "note");

  private FrontMatterQuoter() {}

  /** The header as YAML, with each of its keys on the line where it was. */
  static String quote(String header) {
    String spaced =
        INDENT
            .matcher(header.replace('\u00a0', ' '))
            .replaceAll(indent -> indent.group().replace("\t", "  "))
            .stripTrailing()
            .stripIndent();
    if (spaced.stripLeading().startsWith("{")) {
      return spaced;
    }
    List<String> yaml = new ArrayList<>();
    List<String> entry = new ArrayList<>();
    String key = "";
    boolean inExample = false;
    for (String line : spaced.split("\n", -1)) {
      Matcher field = KEY.matcher(line);
      String next = field.matches() ? TeamNames.letters(field.group(1)) : "";
      boolean prose =
          key.equals("description")
              && (DIALOGUE.contains(next) || (inExample && !AgentFileFormat.reads(next)));
      if ((!next.isEmpty() && !prose) || line.startsWith("<<:")) {
        yaml.addAll(entry(key, entry));
        entry = new ArrayList<>();
        key = next;
      }
      entry.add(line);
      int opened = line.lastIndexOf("<example>");
      int closed = line.lastIndexOf("</example>");
      inExample = opened == closed ? inExample : opened > closed;
    }
    yaml.addAll(entry(key, entry));
    return String.join("\n", yaml);
  }

  /** One key's lines, as they are or with its value in quotes. */
  private static List<String> entry(String key, List<String> written) {
    if (key.isEmpty()) {
      return written;
    }
    List<String> lines = new ArrayList<>(written);
    String value = lines.get(0).split(":", 2)[1].strip();
    lines.set(0, value);
    String start = written.get(0).split(":", 2)[0] + ": ";
    // YAML would cut a description at " #12", and take its lines of dialogue for keys.
    boolean isText =
        value.equals("*")
            || (lines.stream().skip(1).noneMatch(FrontMatterQuoter::mayRestrict)
                && !AgentFileFormat.restricts(key)
                && ((key.equals("description") && PLAIN.matcher(value).lookingAt())
                    || !YamlSettings.parses(start + String.join("\n", lines))));
    if (isText) {
      lines.replaceAll(line -> line.startsWith("#") ? "" : " " + line.strip().replace("'", "''"));
      lines.set(0, "'" + lines.get(0));
      lines.set(lines.size() - 1, lines.get(lines.size() - 1) + " '");
    }
    lines.set(0, start + lines.get(0));
    return lines;
  }

  /** Whether a line of the text looks like a key that restricts an agent. */
  static boolean mayRestrict(String text) {
    return KEY_LIKE
        .matcher(text)
        .results()
        .anyMatch(key -> AgentFileFormat.restricts(TeamNames.letters(key.group(1))));
  }
}
