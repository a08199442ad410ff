package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.SquadMarkdown.Section;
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
public record SquadTeamFile(
    Optional<String> name, Optional<String> mode, Optional<List<RosterRow>> roster) {
  private static final Pattern MEMBERS = Pattern.compile("(team|active|squad)?members\\d{0,3}");
  private static final Pattern NOT_WORKERS =
      Pattern.compile("human|people|alumni|retired|former|inactive|coordinator|codingagent");
  private static final Set<String> NAME_COLUMNS = Set.of("name", "member", "agent", "agentname");

  public static SquadTeamFile parse(String text) {
    List<Section> sections = SquadMarkdown.sections(text);
    return new SquadTeamFile(
        sections.stream()
            .filter(section -> section.level() > 0)
            .findFirst()
            .filter(first -> first.level() == 1 || !isStandardSection(first))
            .map(first -> shortened(first.title()))
            .filter(name -> !name.isEmpty()),
        sections.stream()
            .flatMap(section -> section.lines().stream())
            .flatMap(line -> SquadMarkdown.setting(line, "mode").stream())
            .findFirst(),
        // A team may itself be called Members, so a title counts only if no section does.
        membersOnwards(sections, 2)
            .or(() -> membersOnwards(sections, 1))
            .flatMap(SquadTeamFile::roster));
  }

  private static String shortened(String name) {
    boolean fits = name.length() <= 100 && name.chars().noneMatch(Character::isISOControl);
    return fits ? name.strip() : Excerpts.line(name, 100);
  }

  private static boolean isStandardSection(Section section) {
    return isMembers(section) || TeamNames.letters(section.title()).equals("coordinator");
  }

  private static boolean isMembers(Section section) {
    return MEMBERS.matcher(TeamNames.letters(section.title())).matches();
  }

  private static Optional<List<Section>> membersOnwards(List<Section> all, int leastLevel) {
    return Optional.of(
            all.stream()
                .dropWhile(section -> section.level() < leastLevel || !isMembers(section))
                .toList())
        .filter(rest -> !rest.isEmpty());
  }

  /** The table right under the first heading; failing that, one from each subsection of workers. */
  private static Optional<List<RosterRow>> roster(List<Section> sections) {
    Section members = sections.get(0);
    List<List<RosterRow>> tables =
        table(members.lines())
            .map(List::of)
            .orElseGet(
                () ->
                    sections.stream()
                        .skip(1)
                        .takeWhile(section -> section.level() > members.level())
                        .filter(
                            section ->
                                !NOT_WORKERS.matcher(TeamNames.letters(section.title())).find())
                        .flatMap(section -> table(section.lines()).stream())
                        .toList());
    return tables.isEmpty()
        ? Optional.empty()
        : Optional.of(tables.stream().flatMap(List::stream).toList());
  }

  /** The first table with a column of names. Blank lines and a repeated header do not end it. */
  private static Optional<List<RosterRow>> table(List<String> lines) {
    List<String> columns = List.of();
    List<RosterRow> rows = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      List<String> cells = SquadMarkdown.cells(line);
      if (line.isEmpty() || SquadMarkdown.isRule(line)) {
        continue;
      }
      if (columns.isEmpty()) {
        columns = columns(cells);
      } else if (cells.isEmpty() || (lines.get(i - 1).isEmpty() && !continues(lines, i))) {
        break;
      } else if (!columns(cells).equals(columns)) {
        Map<String, String> byColumn = new HashMap<>();
        for (int column = 0; column < Math.min(columns.size(), cells.size()); column++) {
          byColumn.putIfAbsent(columns.get(column), cells.get(column));
        }
        Optional.of(RosterRow.ofCells(byColumn))
            .filter(row -> !row.name().isEmpty())
            .ifPresent(rows::add);
      }
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(rows));
  }

  /** Whether a line after a gap is one more row, and neither prose nor another table's header. */
  private static boolean continues(List<String> lines, int at) {
    return lines.get(at).startsWith("|")
        && !(at + 1 < lines.size() && SquadMarkdown.isRule(lines.get(at + 1)));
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
