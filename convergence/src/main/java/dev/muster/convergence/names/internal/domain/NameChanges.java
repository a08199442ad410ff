package dev.muster.convergence.names.internal.domain;

import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.core.text.internal.RelativePaths;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;

/** What a change of one file does to names: little enough to keep for every changed file. */
public final class NameChanges {
  public static final NameChanges NONE = new NameChanges(List.of(), Set.of());

  /** Those on lines that were removed, whose names the file has no other use for. */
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
          IntPredicate lines = addedLines(change);
          added.addAll(file.words(lines));
          file.imports().stream()
              .filter(one -> lines.test(file.lineAt(one.end() - 1)))
              .forEach(one -> added.add(RelativePaths.name(one.module())));
        });
    return new NameChanges(
        before.map(file -> removed(change, file, after)).orElse(List.of()), added);
  }

  /** By their numbers in the new version. */
  static IntPredicate addedLines(FileChange change) {
    BitSet lines = new BitSet();
    int shift = 0;
    for (Hunk hunk : change.hunks()) {
      lines.set(hunk.start() + shift, hunk.start() + shift + hunk.added());
      shift += hunk.added() - hunk.removed();
    }
    return change.isAdded() ? line -> true : lines::get;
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
          && !isNeedless(one, before)
          && after.stream()
              .flatMap(file -> file.occurrences(one.bound()).stream())
              .allMatch(use -> use.qualifier().isPresent() && use.imported().isEmpty())) {
        removed.add(Declaration.of(one.bound(), Declaration.Scope.IMPORT, line));
      }
    }
    Set<String> remaining = after.map(file -> file.words(line -> true)).orElse(Set.of());
    lines.stream()
        .filter(line -> line <= before.lines() && !importLines.get(line))
        .mapToObj(line -> Declaration.on(before, line))
        .flatMap(Optional::stream)
        .filter(one -> !remaining.contains(one.name()))
        .forEach(removed::add);
    String module = Import.moduleOf(change.origin());
    if (change.isDeleted() || !module.equals(Import.moduleOf(change.path()))) {
      removed.add(Declaration.of(RelativePaths.name(module), Declaration.Scope.FILE, 1));
    }
    return removed;
  }

  /** Java's own classes, and those of a file's own package, are seen with no import. */
  private static boolean isNeedless(Import one, SourceFile file) {
    return file.language.is("java")
        && (one.module().equals("java/lang")
            || ("/" + RelativePaths.parent(file.path)).endsWith("/" + one.module()));
  }
}
