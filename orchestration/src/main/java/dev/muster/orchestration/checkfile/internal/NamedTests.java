package dev.muster.orchestration.checkfile.internal;

import dev.muster.core.text.internal.RelativePaths;
import dev.muster.orchestration.checkfile.internal.GateCommands.Selector;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The new tests that a gate's command asks for, with the helpers and fixtures that they or the
 * allowed tests use. To put those back would fail the check for doing what it asks.
 */
final class NamedTests {
  /** How long a chain of helpers is followed. */
  private static final int PASSES = 4;

  private final GateCommands commands;
  private final FileTree base;
  private final FileTree work;
  private final Set<String> oldFolders;
  private final Map<Selector, Boolean> isNew = new HashMap<>();
  private final Set<String> whole = new HashSet<>();
  private final Map<String, String> parts = new HashMap<>();

  /** The words of all that is kept. */
  private final Set<String> used = new HashSet<>();

  /**
   * @param changed the files of checks that the work has changed
   */
  NamedTests(
      GateCommands commands,
      FileTree base,
      FileTree work,
      Set<String> oldFolders,
      List<String> changed,
      Collection<String> allowed) {
    this.commands = commands;
    this.base = base;
    this.work = work;
    this.oldFolders = oldFolders;
    allowed.forEach(
        path -> base.text(path).ifPresent(text -> used.addAll(Definitions.words(text))));
    List<String> present = changed.stream().filter(work.paths()::contains).toList();
    present.stream().filter(path -> isAdded(path) && isNamed(path)).forEach(this::keep);
    for (int pass = 0, known = -1; pass < PASSES && known < used.size(); pass++) {
      known = used.size();
      present.stream()
          .filter(path -> UsualChecks.isTest(path) && !whole.contains(path))
          .forEach(this::keepWhatIsUsed);
    }
  }

  boolean keepsWhole(String path) {
    return whole.contains(path);
  }

  /** The file as it was, with the definitions that are kept; empty if none is. */
  Optional<String> keptPartOf(String path) {
    return Optional.ofNullable(parts.get(path)).filter(any -> !whole.contains(path));
  }

  /** Whether a text has a name that a command picks, and that no old test has. */
  boolean isSelectedIn(String text) {
    return commands.selectors().stream()
        .anyMatch(word -> word.partial() && word.matches(text) && picksNoOldTest(word));
  }

  private boolean isAdded(String path) {
    return !base.paths().contains(path);
  }

  private boolean isNamed(String path) {
    if (commands.named().contains(path) || newFolderAbove(path, commands.named()::contains)) {
      return true;
    }
    return !UsualChecks.isConfiguration(path)
        && !commands.selectors().isEmpty()
        && (picks(UsualChecks.stem(path))
            || work.text(path).filter(this::isSelectedIn).isPresent());
  }

  /** For a name that is new where it stands. */
  private boolean picks(String name) {
    return commands.selectors().stream()
        .anyMatch(word -> word.matches(name) && picksNoOldTest(word));
  }

  private boolean picksNoOldTest(Selector selector) {
    return isNew.computeIfAbsent(
        selector,
        word -> {
          String longest =
              word.parts().stream().max(Comparator.comparingInt(String::length)).orElse("");
          return oldFolders.stream().noneMatch(old -> RelativePaths.name(old).equals(word.word()))
              && base.paths().stream()
                  .noneMatch(old -> UsualChecks.isTest(old) && word.matches(UsualChecks.stem(old)))
              && base.containing(longest).stream()
                  .noneMatch(old -> UsualChecks.isTest(old) && !commands.runners().contains(old));
        });
  }

  private void keepWhatIsUsed(String path) {
    if (isAdded(path) && !UsualChecks.isConfiguration(path)) {
      if (isUsed(path)) {
        keep(path);
      }
    } else if (Definitions.canRead(path) && !(used.isEmpty() && commands.selectors().isEmpty())) {
      Predicate<String> asked =
          name ->
              commands.selectors().stream().anyMatch(word -> word.word().equals(name))
                  || picks(name);
      Definitions.addTo(path, base.text(path).orElse(""), work.text(path).orElse(""), asked, used)
          .ifPresent(text -> parts.put(path, text));
    }
  }

  private boolean isUsed(String path) {
    if (used.isEmpty()) {
      return false;
    }
    return path.endsWith("/__init__.py")
        ? work.text(path).filter(String::isBlank).isPresent()
        : used.containsAll(Definitions.words(UsualChecks.stem(path)))
            || newFolderAbove(path, folder -> used.contains(RelativePaths.name(folder)));
  }

  private boolean newFolderAbove(String path, Predicate<String> test) {
    return RelativePaths.above(path).stream()
        .anyMatch(folder -> !oldFolders.contains(folder) && test.test(folder));
  }

  private void keep(String path) {
    whole.add(path);
    work.text(path).ifPresent(text -> used.addAll(Definitions.words(text)));
  }
}
