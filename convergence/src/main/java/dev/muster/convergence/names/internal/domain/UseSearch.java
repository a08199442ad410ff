package dev.muster.convergence.names.internal.domain;

import static java.util.stream.Collectors.toSet;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.names.internal.domain.Declaration.Scope;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.RelativePaths;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks in one changed file for a new use of one removed declaration.
 *
 * <p>A false alarm costs an agent a turn, so a use counts only if it can mean nothing else. Either
 * it is tied to the module or type that lost the name, which has no other way to get it; or it is
 * near that module or type, and the name is left nowhere in the project.
 */
final class UseSearch {
  private static final int MOST_FILES_TO_READ = 20;
  private static final int MOST_PLACES = 500;
  private static final int MOST_USES = 10;

  /** Unlikely to be a library's name too. */
  private static final Pattern PARTICULAR =
      Pattern.compile("(?=.{8})_*+[^_].*(?:[a-z][A-Z]|_[^_]).*");

  private static final Pattern OF_EVERY_OBJECT =
      Pattern.compile(
          "[tT]oString|[eE]quals|valueOf|hashCode|GetHashCode|to_s|constructor|__\\w+__");
  private static final Pattern MAKES_NAMES =
      Pattern.compile(
          "\\b(?:__getattr__|globals\\(|setattr\\(|method_missing|define_method|__call\\()");
  private static final Pattern MAKES_ACCESSORS =
      Pattern.compile("@(?:Getter|Setter|Data|Value)\\b(?!\\(\")");
  private static final Pattern EXPORTS_UNSEEN =
      Pattern.compile("\\bexports\\s*+(?:[,\\[]|=\\s*+(?:[^{]|\\{[^;=]*?\\.\\.\\.))");
  private static final Pattern NO_SUPERTYPE =
      Pattern.compile("(?:<[^<>{]*+>)?(?:\\s*+\\{|: *+\\n)");

  private final ChangedSources remover;
  private final FileChange home;
  private final Declaration declaration;
  private final ChangedSources user;
  private final FileChange change;
  private final SourceFile file;
  private final String name;
  private final String path;
  private final String stem;
  private final BitSet added;
  private final boolean atHome;

  /**
   * @param home the remover's change of the file that had the declaration
   * @param file as the user's change leaves it
   */
  UseSearch(
      ChangedSources remover,
      FileChange home,
      Declaration declaration,
      ChangedSources user,
      FileChange change,
      SourceFile file) {
    this.remover = remover;
    this.home = home;
    this.declaration = declaration;
    this.user = user;
    this.change = change;
    this.file = file;
    name = declaration.name();
    path = home.origin();
    stem = RelativePaths.name(Import.moduleOf(path));
    added = NameChanges.addedLines(change, file);
    atHome = !change.isAdded() && change.origin().equals(path);
  }

  /** The line of the first use that the merge would break. */
  OptionalInt find() {
    List<Occurrence> all = file.occurrences(name);
    if (all.size() > MOST_PLACES || isRemovedByUserToo()) {
      return OptionalInt.empty();
    } else if (declaration.scope() == Scope.FILE) {
      return useOfFile();
    }
    List<Occurrence> fresh = all.stream().filter(at -> added.get(at.line())).toList();
    if (mayBeMade() || (atHome && fresh.size() == all.size() && binds(name).findAny().isEmpty())) {
      return OptionalInt.empty();
    }
    // In the file that lost it, every old place goes with the merge.
    List<Occurrence> others =
        (atHome ? fresh : all).stream().filter(this::givesOtherMeaning).toList();
    return fresh.stream()
        .filter(use -> !use.isText() && !others.contains(use))
        .limit(MOST_USES)
        .filter(use -> others.stream().noneMatch(other -> hides(other, use)))
        .filter(use -> !mayBeBuiltIn(use))
        .filter(this::isBroken)
        .mapToInt(Occurrence::line)
        .findFirst();
  }

  private boolean isRemovedByUserToo() {
    return user.files().entrySet().stream()
        .filter(edit -> edit.getKey().origin().equals(path))
        .flatMap(edit -> edit.getValue().removed.stream())
        .anyMatch(one -> one.name().equals(name));
  }

  /** Whether its file can now have names that are not written in it. */
  private boolean mayBeMade() {
    Predicate<Pattern> has =
        pattern -> remover.after(home).filter(now -> pattern.matcher(now.code).find()).isPresent();
    return switch (declaration.scope()) {
      case LOCAL, PRIVATE -> false;
      case MEMBER ->
          has.test(MAKES_NAMES)
              || (name.matches("(?:get|set|is)[A-Z].*") && has.test(MAKES_ACCESSORS))
              || (home.isDeleted() && isAdded(declaration.owner()));
      default ->
          (has.test(MAKES_NAMES) && declaration.scope() != Scope.IMPORT)
              || (declaration.scope() == Scope.EXPORT && has.test(EXPORTS_UNSEEN))
              || remover.files().keySet().stream()
                  .filter(
                      edit ->
                          edit.equals(home)
                              || Import.moduleOf(edit.path()).equals(Import.moduleOf(path)))
                  .flatMap(edit -> remover.after(edit).stream())
                  .anyMatch(UseSearch::importsAll)
              || (atHome && importsAll(file));
    };
  }

  /** Rust's {@code use super::*} in an inner module brings only the file's own names. */
  private static boolean importsAll(SourceFile source) {
    return source.imports().stream()
        .anyMatch(
            one ->
                one.name().equals("*")
                    && one.bound().matches("[*.]")
                    && !(one.module().isEmpty() && source.opener(source.lineAt(one.start())) > 0));
  }

  private boolean givesOtherMeaning(Occurrence at) {
    return at.imported()
        .map(
            one ->
                one.name().equals(name)
                    ? !(one.isFrom(path)
                        || one.isFromAbove(path)
                        || (one.isOf(path) && !file.language.hasFileScope()))
                    : one.bound().equals(name))
        .orElseGet(at::mayDeclare);
  }

  private boolean hides(Occurrence other, Occurrence use) {
    if (use.imported().isPresent()) {
      return other.imported().isPresent();
    } else if (other.qualifier().isPresent()) {
      return true;
    } else if (use.qualifier().isPresent()) {
      return declaration.isMember() && !other.declaresVariable();
    }
    return other.function().isEmpty() || other.function().equals(use.function());
  }

  private boolean mayBeBuiltIn(Occurrence use) {
    return declaration.isMember()
        ? OF_EVERY_OBJECT.matcher(name).matches()
        : use.qualifier().isEmpty() && use.imported().isEmpty() && file.language.isBuiltIn(name);
  }

  private boolean isBroken(Occurrence use) {
    if (use.imported().isPresent()) {
      // An import that is tried is allowed to fail.
      int opener = file.opener(use.line());
      if (atHome
          || !use.imported().get().name().equals(name)
          || (opener > 0 && file.line(opener).endsWith("try:"))) {
        return false;
      }
    } else if (atHome && use.qualifier().isEmpty() && isNowLocalAround(use)) {
      return false;
    }
    return declaration.isMember()
        ? breaksAsMember(use)
        : atHome ? breaksAtHome(use) : breaksElsewhere(use);
  }

  private boolean isNowLocalAround(Occurrence use) {
    Optional<String> function = use.function().map(Declaration::name);
    return remover.after(home).stream()
        .flatMap(now -> now.occurrences(name).stream())
        .anyMatch(
            at ->
                at.qualifier().isEmpty() && at.function().map(Declaration::name).equals(function));
  }

  private boolean breaksAtHome(Occurrence use) {
    if (use.qualifier().isPresent()) {
      return false;
    } else if (declaration.scope() != Scope.LOCAL) {
      return declaration.scope() == Scope.IMPORT
          || file.language.hasFileScope()
          || isGoneFromPackage();
    }
    int line = NameChanges.lineBefore(change, use.line());
    return home.before().equals(change.before())
        && line > declaration.line()
        && remover
            .before(path)
            .filter(old -> line <= old.endOfBlock(old.opener(declaration.line())))
            .isPresent();
  }

  private boolean breaksElsewhere(Occurrence use) {
    Optional<String> qualifier = use.qualifier().filter(any -> use.imported().isEmpty());
    List<Import> ties = Immutable.without(imports(), one -> !leadsHome(one, qualifier));
    if (!ties.isEmpty() && file.language.hasFileScope()) {
      // A Python package has its modules as names, and a short import may mean another file.
      return merged()
              .noneMatch(other -> Import.moduleOf(other).equals(Import.moduleOf(path) + "/" + name))
          && !isLeft(
              other ->
                  !other.equals(path)
                      && ties.stream().anyMatch(one -> one.isFrom(other) || one.isOf(other)),
              at -> true);
    }
    boolean near =
        use.imported().isPresent()
            ? isLinked()
            : qualifier.map(this::namesHome).orElseGet(() -> seesHomeUnqualified(use));
    // A qualifier that is still in use is a library's, which has the name of one of our packages.
    return declaration.scope() != Scope.EXPORT
        && (near || !ties.isEmpty())
        && isGoneFromPackage()
        && (qualifier.isEmpty() || !isLeft(other -> true, at -> at.qualifier().equals(qualifier)));
  }

  /** Whether a qualifier that no import ties to the home is its file, namespace or package. */
  private boolean namesHome(String qualifier) {
    if (file.language.is("py", "js") || isVariable(qualifier)) {
      return false;
    } else if (file.language.is("go")) {
      // The package at a module's root has no folder to be known by.
      return !path.contains("/")
          && liesIn(qualifier)
          && binds(qualifier).anyMatch(one -> one.module().contains("."));
    }
    return (qualifier.equals(stem) || liesIn(qualifier))
        && binds(qualifier).allMatch(one -> one.mayReach(path));
  }

  private boolean seesHomeUnqualified(Occurrence use) {
    if (file.language.is("go")) {
      return isBeside();
    }
    boolean likely = isParticular() || (use.isCalled() && liesBesideHome(file.path));
    return declaration.scope() == Scope.TOP
        && (isLinked() || isBeside() || (likely && !importsAll(file)));
  }

  /** Whether the home's namespace or package is so named. */
  private boolean liesIn(String group) {
    return remover.before(path).stream()
        .flatMap(old -> old.occurrences(group).stream())
        .anyMatch(at -> at.before().matches("\\s*+(?:namespace|package) "));
  }

  /** Whether an import gives this file the name from its home, or that module as the qualifier. */
  private boolean leadsHome(Import one, Optional<String> qualifier) {
    return qualifier
        .map(
            through ->
                (one.bound().equals(through) || one.name().equals(through))
                    && one.isOf(path)
                    && !isVariable(through))
        .orElseGet(() -> one.name().equals(name) && one.isFrom(path));
  }

  private boolean breaksAsMember(Occurrence use) {
    String owner = declaration.owner();
    Optional<String> qualifier = use.qualifier();
    boolean own =
        use.isOnSelf()
            || (qualifier.isEmpty() && !file.language.hasFileScope() && !file.language.is("go"));
    if (atHome && own && declaration.scope() == Scope.PRIVATE && !isAdded(name)) {
      return true;
    }
    boolean foreign =
        file.language.is("java", "js", "py", "rs")
            && binds(owner).anyMatch(one -> !one.mayReach(path));
    boolean typed =
        !owner.isEmpty()
            && !foreign
            && (atHome
                || file.occurrences(owner).stream()
                    .limit(MOST_PLACES)
                    .noneMatch(at -> at.declaration().filter(it -> !it.isMember()).isPresent()))
            && (own
                ? atHome && use.function().filter(it -> it.owner().equals(owner)).isPresent()
                : use.isOn(owner));
    if (typed && hasNoOtherSource(use)) {
      return true;
    }
    boolean fits = declaration.callable() == use.isCalled() || file.language.is("rb");
    boolean near;
    if (typed || use.imported().isPresent()) {
      near = typed || isLinked();
    } else if (own) {
      near = atHome || (fits && file.has(owner));
    } else {
      String through = qualifier.orElse("");
      near =
          qualifier.isPresent()
              && !foreign
              && binds(through).allMatch(one -> one.mayReach(path))
              && (atHome || isLinked() || isBeside())
              && (through.equalsIgnoreCase(stem)
                  || (fits
                      && (isParticular()
                          || (!owner.isEmpty() && through.equalsIgnoreCase(owner)))));
    }
    return near && isGone();
  }

  /** Whether the member's type inherits nothing, and no file that names the type declares it. */
  private boolean hasNoOtherSource(Occurrence use) {
    String owner = declaration.owner();
    return file.language.is("java", "js", "py", "cs", "c")
        && (use.qualifier().isPresent() || file.language.is("java"))
        && remover.after(home).stream()
            .flatMap(now -> now.occurrences(owner).stream())
            .filter(at -> at.declaration().isPresent())
            .findFirst()
            .filter(
                at ->
                    NO_SUPERTYPE
                        .matcher(at.file().code)
                        .region(at.end(), at.file().code.length())
                        .lookingAt())
            .isPresent()
        && !isLeft(
            other ->
                remover.pathsWith(owner).contains(other)
                    || isChanged(remover, other)
                    || isChanged(user, other),
            at -> at.file().has(owner) && at.mayDeclare() && !at.declaresVariable());
  }

  /** An import of a file that is gone or, in Java, its name in its old package. */
  private OptionalInt useOfFile() {
    for (Import one : imports()) {
      Predicate<String> named = other -> one.isOf(other) || one.isFrom(other);
      int line = file.lineAt(one.end() - 1);
      if (added.get(line) && named.test(path)) {
        return merged().anyMatch(other -> named.test(other) && file.language.covers(other))
            ? OptionalInt.empty()
            : OptionalInt.of(line);
      }
    }
    boolean staysBehind =
        path.endsWith(".java")
            && isBeside()
            && !isChanged(remover, change.origin())
            && !importsAll(file)
            && binds(stem).findAny().isEmpty()
            && merged().noneMatch(other -> Import.moduleOf(other).equals(Import.moduleOf(path)));
    List<Occurrence> uses = file.occurrences(stem);
    return !staysBehind || uses.stream().anyMatch(Occurrence::mayDeclare)
        ? OptionalInt.empty()
        : uses.stream()
            .filter(use -> use.qualifier().isEmpty())
            .mapToInt(Occurrence::line)
            .filter(added::get)
            .findFirst();
  }

  /** Without Python's {@code import json}, if the home is a {@code json.py} in a package. */
  private List<Import> imports() {
    String folder = RelativePaths.parent(Import.moduleOf(path));
    return Immutable.without(
        file.imports(),
        one ->
            file.language.is("py")
                && one.isBare()
                && (one.module().isEmpty() ? one.isOf(path) : one.isFrom(path) && !one.isOf(path))
                && remover.paths().contains(folder + "/__init__.py"));
  }

  private Stream<Import> binds(String word) {
    return file.imports().stream().filter(one -> one.bound().equals(word));
  }

  private boolean isVariable(String word) {
    return file.occurrences(word).stream()
        .limit(MOST_PLACES)
        .anyMatch(at -> at.imported().isEmpty() && at.function().isPresent() && at.mayDeclare());
  }

  /** Whether the file imports the home, includes it or, where that is enough, names it. */
  private boolean isLinked() {
    return imports().stream().anyMatch(one -> one.mayReach(path))
        || (!file.language.hasFileScope()
            && (file.has(stem)
                || file.has(declaration.owner())
                || Pattern.compile(
                        "(?m)^[ \\t]*+(?:#?include|#?import|require|source|\\. ).*\\b"
                            + Pattern.quote(stem)
                            + "\\b")
                    .matcher(file.text)
                    .find()));
  }

  private boolean isBeside() {
    return !file.language.hasFileScope() && liesBesideHome(file.path);
  }

  private boolean liesBesideHome(String other) {
    return RelativePaths.parent(path).equals(RelativePaths.parent(other));
  }

  private boolean isParticular() {
    return PARTICULAR.matcher(name).matches();
  }

  /** In Go, only a declaration in its own folder could take its place. */
  private boolean isGoneFromPackage() {
    return file.language.is("go")
        ? !isLeft(this::liesBesideHome, at -> at.function().isEmpty() && at.mayDeclare())
        : isGone();
  }

  private boolean isGone() {
    return !isLeft(other -> true, at -> true);
  }

  /**
   * Whether the user has declared the name in one of these files, or the remover has left it in a
   * place that counts. In doubt it has.
   */
  private boolean isLeft(Predicate<String> among, Predicate<Occurrence> counts) {
    for (FileChange edit : gaining(user, name).toList()) {
      Optional<SourceFile> now = edit.equals(change) ? Optional.empty() : user.after(edit);
      if (now.isPresent() && among.test(edit.path())) {
        BitSet lines = NameChanges.addedLines(edit, now.get());
        if (anyPlace(
            now.get(),
            at ->
                lines.get(at.line())
                    && at.imported().isEmpty()
                    && at.mayDeclare()
                    && counts.test(at))) {
          return true;
        }
      }
    }
    Map<String, FileChange> changed = new HashMap<>();
    remover.files().keySet().forEach(edit -> changed.put(edit.origin(), edit));
    List<String> holders =
        Stream.concat(
                remover.pathsWith(name).stream(), gaining(remover, name).map(FileChange::origin))
            .distinct()
            .filter(other -> !changed.containsKey(other) || !changed.get(other).isDeleted())
            .filter(among.and(file.language::covers))
            .toList();
    return Immutable.without(holders, changed::containsKey).size() > MOST_FILES_TO_READ
        || holders.stream()
            .map(
                other ->
                    changed.containsKey(other)
                        ? remover.after(changed.get(other))
                        : remover.before(other))
            .anyMatch(read -> read.isEmpty() || anyPlace(read.get(), counts));
  }

  private boolean anyPlace(SourceFile source, Predicate<Occurrence> counts) {
    List<Occurrence> places = source.occurrences(name);
    return places.size() > MOST_PLACES || places.stream().anyMatch(counts);
  }

  private Stream<FileChange> gaining(ChangedSources side, String word) {
    return side.files().entrySet().stream()
        .filter(edit -> edit.getValue().added.contains(word))
        .map(Map.Entry::getKey)
        .filter(edit -> file.language.covers(edit.path()));
  }

  /** Whether the remover has added this word to another file. */
  private boolean isAdded(String word) {
    return gaining(remover, word).anyMatch(edit -> !edit.equals(home));
  }

  private static boolean isChanged(ChangedSources side, String other) {
    return side.files().keySet().stream().anyMatch(edit -> edit.origin().equals(other));
  }

  /** The paths that the merge would have. */
  private Stream<String> merged() {
    List<FileChange> changes =
        Stream.concat(remover.files().keySet().stream(), user.files().keySet().stream()).toList();
    Set<String> gone =
        changes.stream()
            .filter(edit -> edit.isDeleted() || edit.isMoved())
            .map(FileChange::origin)
            .collect(toSet());
    return Stream.concat(
        remover.paths().stream().filter(path -> !gone.contains(path)),
        changes.stream().filter(edit -> edit.isAdded() || edit.isMoved()).map(FileChange::path));
  }
}
