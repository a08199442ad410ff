package dev.muster.convergence.collision.spi;

import static java.util.stream.Collectors.toSet;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A migration is a numbered SQL file, or a numbered file or folder under a folder whose name has
 * "migrat" in it. That covers the layouts of Flyway, Rails, Django, Laravel, Diesel and Prisma, and
 * leaves out numbered chapters and dated posts.
 */
final class MigrationNumbers implements CollisionRule {
  private static final Pattern NUMBERED =
      Pattern.compile("(?s)[Vv]?(\\d+(?:[._-]\\d+){0,9})[._-].*");
  private static final Pattern LEADING_ZEROS = Pattern.compile("(?<!\\d)0+(?=\\d)");

  /** A new file, and the path of the migration that it is, or is part of. */
  private record Migration(String file, String name) {}

  @Override
  public List<Overlap> check(Changes a, Changes b) {
    Map<String, List<Migration>> theirs = byNumber(b);
    List<Overlap> found = new ArrayList<>();
    byNumber(a)
        .forEach(
            (number, ours) -> {
              List<Migration> others = theirs.getOrDefault(number, List.of());
              List<Migration> onlyOurs = without(ours, others);
              List<Migration> onlyTheirs = without(others, ours);
              if (!onlyOurs.isEmpty() && !onlyTheirs.isEmpty()) {
                Stream.concat(onlyOurs.stream(), onlyTheirs.stream())
                    .map(
                        migration ->
                            Overlap.of(
                                migration.file(), CollisionSeverity.SOFT, Overlap.MIGRATION_NUMBER))
                    .forEach(found::add);
              }
            });
    return found;
  }

  private static List<Migration> without(List<Migration> these, List<Migration> those) {
    Set<String> names = those.stream().map(Migration::name).collect(toSet());
    return these.stream().filter(migration -> !names.contains(migration.name())).toList();
  }

  private static Map<String, List<Migration>> byNumber(Changes changes) {
    Map<String, List<Migration>> byNumber = new TreeMap<>();
    for (FileChange change : changes.files()) {
      if (!change.isAdded() && !change.isMoved()) {
        continue;
      }
      String folder = "";
      for (String name : change.path().split("/", -1)) {
        Matcher numbered = NUMBERED.matcher(name);
        if (numbered.matches() && isMigration(folder, name)) {
          String number =
              LEADING_ZEROS.matcher(numbered.group(1)).replaceAll("").replaceAll("[_-]", ".");
          byNumber
              .computeIfAbsent(folder + number, key -> new ArrayList<>())
              .add(new Migration(change.path(), folder + name));
        }
        folder += name + "/";
      }
    }
    return byNumber;
  }

  private static boolean isMigration(String folder, String name) {
    return folder.toLowerCase(Locale.ROOT).contains("migrat")
        || name.toLowerCase(Locale.ROOT).endsWith(".sql");
  }
}
