package dev.muster.convergence.names.internal.domain;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.names.internal.domain.Declaration.Scope;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a change of one file does to names: little enough to keep for every changed file. */
public final class NameChanges {
  public static final NameChanges NONE = new NameChanges(List.of(), Set.of());

  private static final int MOST_DECLARATIONS = 2_000;
  private static final int MOST_PLACES = 30;
  private static final Pattern OVERRIDES =
      Pattern.compile("@[oO]verride\\b|\\boverride\\b.*+\\n?\\z");
  private static final Pattern MAY_EXPORT =
      Pattern.compile("(?s).*\\bexports\\b.*|export [^(=]*[{\\[].*");

  /** Those on lines that were removed, whose names the file gives no other meaning. */
  final List<Declaration> removed;

  /** The words on new lines, and the last names of the modules that those lines import. */
  final Set<String> added;

  private NameChanges(List<Declaration> removed, Set<String> added) {
    this.removed = removed;
    this.added = added;
  }

  /** A version is empty if the file does not exist then, or is not source code. */
  public static NameChanges of(
      FileChange change, Optional<SourceFile> before, Optional<SourceFile> after) {
    if (after.isEmpty() && !change.isDeleted()) {
      return NONE;
    }
    Set<String> added = new HashSet<>();
    after.ifPresent(
        file -> {
          BitSet lines = addedLines(change, file);
          file.words(lines).forEach(word -> added.add(word.name()));
          file.imports().stream()
              .filter(one -> lines.get(file.lineAt(one.end() - 1)))
              .forEach(one -> added.add(RelativePaths.name(one.module())));
        });
    return new NameChanges(
        before.map(file -> removed(change, file, after)).orElse(List.of()), added);
  }

  /** By their numbers in the new version. */
  static BitSet addedLines(FileChange change, SourceFile file) {
    BitSet lines = new BitSet();
    int shift = 0;
    for (Hunk hunk : change.hunks()) {
      lines.set(hunk.start() + shift, hunk.start() + shift + hunk.added());
      shift += hunk.added() - hunk.removed();
    }
    lines.set(1, change.isAdded() ? file.lines() + 1 : 1);
    return lines;
  }

  /** The line of the old version at or before which a new line was put. */
  static int lineBefore(FileChange change, int line) {
    int shift = 0;
    for (Hunk hunk : change.hunks()) {
      if (line < hunk.start() + shift + hunk.added()) {
        return Math.min(hunk.start(), line - shift);
      }
      shift += hunk.added() - hunk.removed();
    }
    return line - shift;
  }

  private static List<Declaration> removed(
      FileChange change, SourceFile before, Optional<SourceFile> after) {
    BitSet lines = new BitSet();
    change.hunks().forEach(hunk -> lines.set(hunk.start(), hunk.end()));
    lines.set(1, change.isDeleted() ? before.lines() + 1 : 1);
    List<Declaration> removed = new ArrayList<>();
    BitSet importLines = new BitSet();
    for (Import one : before.imports()) {
      importLines.set(before.lineAt(one.start()), before.lineAt(one.end() - 1) + 1);
      int line = lines.nextSetBit(before.lineAt(one.start()));
      if (line > 0
          && line <= before.lineAt(one.end() - 1)
          && one.bound().matches(SourceFile.NAME)
          && !isNeedless(one, before)) {
        removed.add(new Declaration(one.bound(), Scope.IMPORT, line));
      }
    }
    lines.stream()
        .filter(line -> line > 0 && line <= before.lines() && !importLines.get(line))
        .filter(line -> !overrides(before, line))
        .boxed()
        .flatMap(line -> before.declaredOn(line).stream())
        .limit(MOST_DECLARATIONS)
        .forEach(removed::add);
    if (before.language.is("js")) {
      before
          .words(lines)
          .limit(10 * MOST_DECLARATIONS)
          .filter(Occurrence::isExported)
          .forEach(word -> removed.add(new Declaration(word.name(), Scope.EXPORT, word.line())));
    }
    after.ifPresent(file -> removed.removeIf(one -> mayRemain(one, file)));
    String module = Import.moduleOf(change.origin());
    if (change.isDeleted() || !module.equals(Import.moduleOf(change.path()))) {
      removed.add(new Declaration(RelativePaths.name(module), Scope.FILE, 1));
    }
    return removed;
  }

  private static boolean overrides(SourceFile file, int line) {
    return OVERRIDES
        .matcher(file.code)
        .region(file.startOf(Math.max(1, line - 1)), file.startOf(line + 1))
        .find();
  }

  /**
   * The file may still have the name as another thing's member, or as a function's own variable.
   * Any other place declares it again, or shows that it has a meaning which we do not see.
   */
  private static boolean mayRemain(Declaration old, SourceFile file) {
    List<Occurrence> places = file.occurrences(old.name());
    if (places.size() > MOST_PLACES || (old.scope() == Scope.LOCAL && !places.isEmpty())) {
      return true;
    } else if (old.scope() == Scope.EXPORT) {
      return places.stream()
          .anyMatch(at -> at.isExported() || MAY_EXPORT.matcher(at.statement()).matches());
    }
    Set<Declaration> withOwn = new HashSet<>();
    for (Occurrence at : places) {
      if (at.qualifier().isPresent() && at.imported().isEmpty()) {
        if (old.scope() != Scope.IMPORT
            && (at.mayDeclare() || (old.isMember() && (at.isOnSelf() || at.isOn(old.owner()))))) {
          return true;
        }
        continue;
      }
      if (at.imported().isPresent() || at.declaresVariable()) {
        at.function().ifPresent(withOwn::add);
      }
      if (at.function().filter(withOwn::contains).isEmpty()
          || (old.isMember() && (!old.callable() || at.isCalled()))) {
        return true;
      }
    }
    return false;
  }

  /** Java's own classes, and those of a file's own package, are seen with no import. */
  private static boolean isNeedless(Import one, SourceFile file) {
    return file.language.is("java")
        && (one.module().equals("java/lang")
            || ("/" + RelativePaths.parent(file.path)).endsWith("/" + one.module()));
  }
}
