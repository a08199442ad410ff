package dev.muster.convergence.names.internal.domain;

import static java.util.stream.Collectors.toSet;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.RemovedName;
import dev.muster.convergence.names.internal.domain.Declaration.Scope;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the names that one side has removed and the other has begun to use.
 *
 * <p>It reads words and not syntax, so that it serves any language. A false alarm costs an agent a
 * turn, so a use counts only if it can mean nothing else. Either it is <em>tied</em> to the file
 * that lost the name, by lying in it or by naming it; or the name is left nowhere in the project,
 * and the use is near that file or the name is too particular to be a library's.
 */
public final class RemovedNames {
  private static final int MOST_CANDIDATES = 200;
  private static final int MOST_FILES_TO_READ = 20;
  private static final int MOST_NAMES_IN_A_FILE = 20;

  private static final Pattern PARTICULAR =
      Pattern.compile("(?=.{8})_*+[^_].*(?:[a-z][A-Z]|_[^_]).*");
  private static final Pattern INHERITS =
      Pattern.compile("\\bextends\\b|\\b__getattr__\\b|\\bglobals\\(");
  private static final Set<String> SELF = Set.of("self", "this", "cls", "Self");

  private final ChangedSources remover;
  private final ChangedSources user;

  private RemovedNames(ChangedSources remover, ChangedSources user) {
    this.remover = remover;
    this.user = user;
  }

  /** A hot overlap for each file that has such a use. */
  public static List<Overlap> between(ChangedSources a, ChangedSources b) {
    Map<String, List<RemovedName>> byPath = new TreeMap<>();
    new RemovedNames(a, b).find(true, byPath);
    new RemovedNames(b, a).find(false, byPath);
    return byPath.entrySet().stream()
        .map(
            file ->
                Overlap.ofNames(
                    file.getKey(), file.getValue().stream().limit(MOST_NAMES_IN_A_FILE).toList()))
        .toList();
  }

  private void find(boolean removedByA, Map<String, List<RemovedName>> byPath) {
    Map<String, List<Map.Entry<FileChange, Declaration>>> removed = new HashMap<>();
    remover
        .files()
        .forEach(
            (home, names) ->
                names.removed.forEach(
                    one ->
                        removed
                            .computeIfAbsent(one.name(), name -> new ArrayList<>())
                            .add(Map.entry(home, one))));
    int candidates = 0;
    for (Map.Entry<FileChange, NameChanges> entry : user.files().entrySet()) {
      FileChange file = entry.getKey();
      for (String name :
          entry.getValue().added.stream().filter(removed::containsKey).sorted().toList()) {
        for (Map.Entry<FileChange, Declaration> gone : removed.getOrDefault(name, List.of())) {
          FileChange home = gone.getKey();
          Declaration declaration = gone.getValue();
          if (mayReach(home, declaration, file) && candidates++ < MOST_CANDIDATES) {
            OptionalInt line = brokenUse(home, declaration, file);
            if (line.isPresent()) {
              byPath
                  .computeIfAbsent(file.path(), path -> new ArrayList<>())
                  .add(
                      new RemovedName(
                          name, removedByA, home.origin(), declaration.line(), line.getAsInt()));
              break;
            }
          }
        }
      }
    }
  }

  /** What can be told without reading a file. */
  private static boolean mayReach(FileChange home, Declaration declaration, FileChange file) {
    boolean same = !file.isAdded() && file.origin().equals(home.origin());
    if (same) {
      // Git itself refuses an edit of a deleted file.
      return !home.isDeleted() && declaration.scope() != Scope.FILE;
    }
    Language language = Language.of(home.origin()).orElseThrow();
    return language.covers(file.path())
        && switch (declaration.scope()) {
          case LOCAL, PRIVATE -> false;
          case IMPORT -> language.hasFileScope();
          case FILE, TOP, MEMBER -> true;
        };
  }

  private OptionalInt brokenUse(FileChange home, Declaration declaration, FileChange change) {
    Optional<SourceFile> read = user.after(change);
    if (read.isEmpty() || isRemovedByUserToo(home, declaration)) {
      return OptionalInt.empty();
    }
    SourceFile file = read.get();
    IntPredicate added = NameChanges.addedLines(change);
    if (declaration.scope() == Scope.FILE) {
      return useOfFile(home.origin(), declaration.name(), change, file, added);
    }
    boolean same = !change.isAdded() && change.origin().equals(home.origin());
    List<Occurrence> all = file.occurrences(declaration.name());
    // In the file that lost it, every old place goes with the merge.
    List<Occurrence> kept = same ? all.stream().filter(at -> added.test(at.line())).toList() : all;
    boolean stillThere =
        kept.size() < all.size()
            || file.imports().stream().anyMatch(one -> one.bound().equals(declaration.name()));
    if ((same && !stillThere)
        || kept.stream().anyMatch(at -> hasOtherMeaning(at, home.origin(), declaration))) {
      return OptionalInt.empty();
    }
    return all.stream()
        .filter(at -> added.test(at.line()))
        .filter(
            at ->
                same
                    ? breaksAtHome(home, declaration, change, at)
                    : breaksElsewhere(home, declaration, change, at))
        .mapToInt(Occurrence::line)
        .findFirst();
  }

  private boolean isRemovedByUserToo(FileChange home, Declaration declaration) {
    return user.files().entrySet().stream()
        .filter(file -> file.getKey().origin().equals(home.origin()))
        .flatMap(file -> file.getValue().removed.stream())
        .anyMatch(one -> one.name().equals(declaration.name()));
  }

  private static boolean hasOtherMeaning(Occurrence at, String home, Declaration declaration) {
    Optional<Import> imported = at.imported();
    if (imported.isEmpty()) {
      return at.mayDeclare();
    }
    Import one = imported.get();
    return (one.bound().equals(declaration.name()) || one.name().equals(declaration.name()))
        && !(one.isFrom(home) || one.isOf(home) || one.isFromAbove(home));
  }

  private boolean breaksAtHome(
      FileChange home, Declaration declaration, FileChange change, Occurrence use) {
    Optional<String> qualifier = use.qualifier();
    boolean member = declaration.scope() == Scope.MEMBER || declaration.scope() == Scope.PRIVATE;
    if (use.imported().isPresent() || (qualifier.isPresent() && !member)) {
      return false;
    }
    Language language = use.file().language;
    if (member) {
      boolean own = qualifier.map(SELF::contains).orElse(!language.hasFileScope());
      return (own || (qualifier.isPresent() && fits(declaration, use)))
          && ((own
                  && declaration.scope() == Scope.PRIVATE
                  && !isAddedBy(remover, declaration, home))
              || isLeftNowhere(declaration, home, change));
    }
    if (mayBringAnyName(remover.after(home), declaration)
        || mayBringAnyName(user.after(change), declaration)) {
      return false;
    }
    return switch (declaration.scope()) {
      case LOCAL -> {
        int line = NameChanges.lineBefore(change, use.line());
        yield home.before().equals(change.before())
            && line > declaration.reach().start()
            && line <= declaration.reach().end();
      }
      case IMPORT -> true;
      default -> language.hasFileScope() || isLeftNowhere(declaration, home, change);
    };
  }

  private boolean breaksElsewhere(
      FileChange home, Declaration declaration, FileChange change, Occurrence use) {
    String path = home.origin();
    SourceFile file = use.file();
    List<Import> imports = Immutable.without(file.imports(), one -> !isOfProject(one, path, file));
    Optional<String> qualifier = use.qualifier();
    boolean inImport = use.imported().isPresent();
    String stem = RelativePaths.name(Import.moduleOf(path));
    boolean tied =
        inImport || qualifier.isEmpty()
            ? imports.stream()
                .anyMatch(one -> one.name().equals(declaration.name()) && one.isFrom(path))
            : imports.stream()
                .anyMatch(one -> one.bound().equals(qualifier.get()) && one.isOf(path));
    if (tied && file.language.hasFileScope() && declaration.scope() != Scope.MEMBER) {
      return !mayBringAnyName(remover.after(home), declaration)
          && remover
              .after(home)
              .filter(now -> INHERITS.matcher(now.code).find() && now.language.is("py"))
              .isEmpty()
          && !isLeftUsedIn(change, declaration)
          && !hasNamesake(remover, home, declaration);
    }
    boolean linked =
        imports.stream()
                .anyMatch(one -> one.isOf(path) || one.isFrom(path) || one.isFromAbove(path))
            || (!file.language.hasFileScope() && file.has(stem));
    boolean beside =
        !file.language.hasFileScope()
            && RelativePaths.parent(path).equals(RelativePaths.parent(file.path));
    boolean particular = PARTICULAR.matcher(declaration.name()).matches();
    boolean near;
    if (tied || qualifier.equals(Optional.of(stem))) {
      near = tied || !file.language.hasFileScope();
    } else if (inImport || declaration.scope() == Scope.IMPORT) {
      near = inImport && linked;
    } else if (declaration.scope() == Scope.MEMBER) {
      boolean foreign =
          file.imports().stream().anyMatch(one -> qualifier.equals(Optional.of(one.bound())));
      near = fits(declaration, use) && !foreign && (linked || (beside && particular));
    } else {
      near = qualifier.isEmpty() && (linked || beside || (particular && !file.language.is("py")));
    }
    return near
        && (isLeftNowhere(declaration, home, change)
            || (qualifier.equals(Optional.of(stem))
                && isOnlyClassSoNamed(home, declaration, change)));
  }

  /** A use of a file that is gone: an import of it or, in Java, its name in its old package. */
  private OptionalInt useOfFile(
      String path, String stem, FileChange change, SourceFile file, IntPredicate added) {
    for (Import one : file.imports()) {
      Predicate<String> named = other -> one.isOf(other) || one.isFrom(other);
      int line = file.lineAt(one.end() - 1);
      if (added.test(line) && named.test(path) && isOfProject(one, path, file)) {
        return merged().anyMatch(other -> named.test(other) && file.language.covers(other))
            ? OptionalInt.empty()
            : OptionalInt.of(line);
      }
    }
    String folder = RelativePaths.parent(path);
    boolean staysBehind =
        path.endsWith(".java")
            && RelativePaths.parent(file.path).equals(folder)
            && remover.files().keySet().stream()
                .noneMatch(it -> it.origin().equals(change.origin()))
            && file.imports().stream()
                .noneMatch(one -> one.name().equals("*") || one.bound().equals(stem))
            && merged().noneMatch(other -> Import.moduleOf(other).equals(Import.moduleOf(path)));
    List<Occurrence> uses = file.occurrences(stem);
    return !staysBehind || uses.stream().anyMatch(Occurrence::mayDeclare)
        ? OptionalInt.empty()
        : uses.stream()
            .filter(use -> use.qualifier().isEmpty())
            .mapToInt(Occurrence::line)
            .filter(added)
            .findFirst();
  }

  /** Python's {@code import json} is not of a {@code json.py} that lies in a package. */
  private boolean isOfProject(Import one, String path, SourceFile file) {
    String module = Import.moduleOf(path);
    boolean alone = one.isBare() && (one.module().isEmpty() || !one.isOf(path));
    return !file.language.is("py")
        || !alone
        || !module.contains("/")
        || !(one.isOf(path) || one.isFrom(path))
        || !remover.paths().contains(RelativePaths.parent(module) + "/__init__.py");
  }

  /** A method is called, and a field is not. */
  private static boolean fits(Declaration declaration, Occurrence use) {
    return declaration.callable() == use.isCalled();
  }

  private static boolean mayBringAnyName(Optional<SourceFile> file, Declaration declaration) {
    return file.stream()
        .flatMap(one -> one.imports().stream())
        .anyMatch(one -> one.name().equals("*") && declaration.scope() != Scope.LOCAL);
  }

  /** Whether the remover left a use in this file alone, so that we have misread something. */
  private boolean isLeftUsedIn(FileChange change, Declaration declaration) {
    return !change.isAdded()
        && remover.files().keySet().stream().noneMatch(it -> it.origin().equals(change.origin()))
        && remover.before(change.origin()).filter(it -> it.has(declaration.name())).isPresent();
  }

  /** Whether another file that an import could as well mean has the name, or has gained it. */
  private static boolean hasNamesake(
      ChangedSources side, FileChange home, Declaration declaration) {
    String stem = RelativePaths.name(Import.moduleOf(home.origin()));
    return holders(side, declaration, home)
        .anyMatch(path -> RelativePaths.name(Import.moduleOf(path)).equals(stem));
  }

  /** Whether {@code Class.name} is gone, although other classes have members so named. */
  private boolean isOnlyClassSoNamed(FileChange home, Declaration declaration, FileChange change) {
    String stem = RelativePaths.name(Import.moduleOf(home.origin()));
    return home.origin().endsWith(".java")
        && declaration.scope() == Scope.MEMBER
        && remover.after(home).filter(now -> !INHERITS.matcher(now.code).find()).isPresent()
        && !isLeftUsedIn(change, declaration)
        && merged()
                .filter(path -> RelativePaths.name(path).equals(stem + ".java"))
                .distinct()
                .count()
            == 1;
  }

  /** Whether the merge would have the name only where the user has added uses of it. */
  private boolean isLeftNowhere(Declaration declaration, FileChange home, FileChange using) {
    String name = declaration.name();
    if (isAddedBy(remover, declaration, home)) {
      return false;
    }
    for (Map.Entry<FileChange, NameChanges> file : user.files().entrySet()) {
      IntPredicate added = NameChanges.addedLines(file.getKey());
      if (!file.getKey().equals(using)
          && file.getValue().added.contains(name)
          && user.after(file.getKey()).stream()
              .flatMap(now -> now.occurrences(name).stream())
              .anyMatch(
                  at -> added.test(at.line()) && at.imported().isEmpty() && at.mayDeclare())) {
        return false;
      }
    }
    Map<String, FileChange> changed = new HashMap<>();
    remover.files().keySet().forEach(file -> changed.put(file.origin(), file));
    List<String> holders = holders(remover, declaration, home).toList();
    return holders.stream().filter(path -> !changed.containsKey(path)).count() <= MOST_FILES_TO_READ
        && holders.stream()
            .map(
                path ->
                    changed.containsKey(path)
                        ? remover.after(changed.get(path))
                        : remover.before(path))
            .flatMap(Optional::stream)
            .noneMatch(file -> file.has(name));
  }

  private static boolean isAddedBy(ChangedSources side, Declaration declaration, FileChange home) {
    Language language = Language.of(home.origin()).orElseThrow();
    return side.files().entrySet().stream()
        .anyMatch(
            file ->
                file.getValue().added.contains(declaration.name())
                    && language.covers(file.getKey().path()));
  }

  /** The other files of the language that may have the name on this side. */
  private static Stream<String> holders(
      ChangedSources side, Declaration declaration, FileChange home) {
    return Stream.concat(
            side.pathsWith(declaration.name()).stream(),
            side.files().entrySet().stream()
                .filter(file -> file.getValue().added.contains(declaration.name()))
                .map(file -> file.getKey().path()))
        .filter(path -> !path.equals(home.origin()))
        .filter(Language.of(home.origin()).orElseThrow()::covers);
  }

  /** The paths that the merge would have. */
  private Stream<String> merged() {
    List<FileChange> changes =
        Stream.concat(remover.files().keySet().stream(), user.files().keySet().stream()).toList();
    Set<String> gone =
        changes.stream()
            .filter(file -> file.isDeleted() || file.isMoved())
            .map(FileChange::origin)
            .collect(toSet());
    return Stream.concat(
        remover.paths().stream().filter(path -> !gone.contains(path)),
        changes.stream().filter(file -> file.isAdded() || file.isMoved()).map(FileChange::path));
  }
}
