package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a Squad's {@code team.md} says.
 *
 * @param mode as written
 * @param roster empty if there is no table of members, which is not the same as one with no rows
 */
public record TeamPage(Optional<String> name, Optional<String> mode, Optional<List<Seat>> roster) {
  private static final Pattern MEMBERS = Pattern.compile("(team|active|squad)?members\\d{0,3}");
  private static final Pattern NOT_WORKERS =
      Pattern.compile("human|people|alumni|retired|former|inactive|coordinator|codingagent");
  private static final Set<String> NAME_COLUMNS = Set.of("name", "member", "agent", "agentname");

  public static TeamPage parse(String text) {
    List<String> lines = Markdown.prose(text);
    return new TeamPage(
        lines.stream()
            .flatMap(line -> Markdown.heading(line).stream())
            .findFirst()
            .filter(first -> first.level() == 1 || !isSection(first))
            .map(heading -> fitted(heading.text()))
            .filter(name -> !name.isEmpty()),
        lines.stream().flatMap(line -> Markdown.setting(line, "mode").stream()).findFirst(),
        roster(lines));
  }

  private static String fitted(String name) {
    boolean fits = name.length() <= 100 && name.chars().noneMatch(Character::isISOControl);
    return fits ? name.strip() : Excerpts.line(name, 100);
  }

  private static boolean isSection(Markdown.Heading heading) {
    return isMembers(heading) || TeamNames.letters(heading.text()).equals("coordinator");
  }

  private static boolean isMembers(Markdown.Heading heading) {
    return MEMBERS.matcher(TeamNames.letters(heading.text())).matches();
  }

  private static Optional<List<Seat>> roster(List<String> lines) {
    // A team may itself be called Members, so a title counts only if no section does.
    return section(lines, 2).or(() -> section(lines, 1)).flatMap(TeamPage::tables);
  }

  private static Optional<List<String>> section(List<String> lines, int leastLevel) {
    int from = -1;
    int level = 0;
    for (int i = 0; i < lines.size(); i++) {
      Markdown.Heading heading = Markdown.heading(lines.get(i)).orElse(null);
      if (heading == null) {
        continue;
      }
      if (from >= 0 && heading.level() <= level) {
        return Optional.of(lines.subList(from, i));
      }
      if (from < 0 && heading.level() >= leastLevel && isMembers(heading)) {
        from = i + 1;
        level = heading.level();
      }
    }
    return from < 0 ? Optional.empty() : Optional.of(lines.subList(from, lines.size()));
  }

  /** The table right under the heading; failing that, one from each subsection of workers. */
  private static Optional<List<Seat>> tables(List<String> section) {
    List<Seat> seats = new ArrayList<>();
    boolean found = false;
    boolean workers = true;
    int from = 0;
    for (int i = 0; i <= section.size(); i++) {
      Optional<Markdown.Heading> heading =
          i < section.size() ? Markdown.heading(section.get(i)) : Optional.empty();
      if (heading.isEmpty() && i < section.size()) {
        continue;
      }
      Optional<List<Seat>> table = workers ? table(section.subList(from, i)) : Optional.empty();
      if (from == 0 && table.isPresent()) {
        return table;
      }
      found |= table.isPresent();
      table.ifPresent(seats::addAll);
      workers =
          heading.filter(h -> NOT_WORKERS.matcher(TeamNames.letters(h.text())).find()).isEmpty();
      from = i + 1;
    }
    return found ? Optional.of(List.copyOf(seats)) : Optional.empty();
  }

  /** The first table with a column of names. Blank lines and a repeated header do not end it. */
  private static Optional<List<Seat>> table(List<String> lines) {
    List<String> columns = List.of();
    List<Seat> seats = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      List<String> cells = Markdown.cells(line);
      if (line.isEmpty() || Markdown.isRule(line)) {
        continue;
      }
      if (columns.isEmpty()) {
        columns = columns(cells);
      } else if (cells.isEmpty() || (lines.get(i - 1).isEmpty() && !continues(lines, i))) {
        break;
      } else if (!columns(cells).equals(columns)) {
        Map<String, String> row = new HashMap<>();
        for (int column = 0; column < Math.min(columns.size(), cells.size()); column++) {
          row.putIfAbsent(columns.get(column), cells.get(column));
        }
        Optional.of(Seat.ofRow(row)).filter(seat -> !seat.name().isEmpty()).ifPresent(seats::add);
      }
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(seats));
  }

  /** Whether a line after a gap is one more row, and neither prose nor another table's header. */
  private static boolean continues(List<String> lines, int at) {
    return lines.get(at).startsWith("|")
        && !(at + 1 < lines.size() && Markdown.isRule(lines.get(at + 1)));
  }

  /** The columns' keys, if these cells could head a roster. */
  private static List<String> columns(List<String> cells) {
    List<String> keys = cells.stream().map(TeamNames::letters).toList();
    if (keys.contains("name")) {
      return keys;
    }
    return keys.stream().anyMatch(NAME_COLUMNS::contains)
        ? keys.stream().map(key -> NAME_COLUMNS.contains(key) ? "name" : key).toList()
        : List.of();
  }
}
