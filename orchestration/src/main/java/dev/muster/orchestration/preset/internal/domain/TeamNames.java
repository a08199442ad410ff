package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** How the names of teams, members, models, folders and settings are matched. */
public final class TeamNames {
  private static final Pattern NOT_LETTERS = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern AND = Pattern.compile("(?<!\\p{L})and(?!\\p{L})");
  private static final Set<String> NO_MODEL =
      Set.of("", "auto", "inherit", "default", "none", "na");

  private TeamNames() {}

  /** The letters and digits alone, in one case: equal for {@code Fact Checker} and its folder. */
  public static String letters(String name) {
    return NOT_LETTERS.matcher(Names.key(name)).replaceAll("");
  }

  public static boolean same(String one, String other) {
    return Names.key(one).equals(Names.key(other));
  }

  /** Whether the two differ in no more than case, punctuation and the word "and". */
  public static boolean alike(String one, String other) {
    String loose = loose(one);
    return same(one, other) || (!loose.isEmpty() && loose.equals(loose(other)));
  }

  /** The model that a file names, unless it has one of the words for none, such as "auto". */
  static Optional<String> model(String text) {
    return NO_MODEL.contains(letters(text)) ? Optional.empty() : Optional.of(text.strip());
  }

  /** The name of the built-in team that this name would find. */
  public static Optional<String> builtIn(String name) {
    return Teams.builtIn().stream().map(Team::name).filter(own -> alike(own, name)).findFirst();
  }

  public static void requireFree(String name) {
    Optional<String> taken = builtIn(name);
    if (taken.isPresent()) {
      throw new IllegalArgumentException(
          "'" + taken.get() + "' is the name of a built-in team; give this one another");
    }
  }

  private static String loose(String name) {
    return letters(AND.matcher(Names.key(name)).replaceAll(""));
  }
}
