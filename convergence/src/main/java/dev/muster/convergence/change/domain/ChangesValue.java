package dev.muster.convergence.change.domain;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;

record ChangesValue(
    String base,
    List<FileChange> files,
    String revision,
    List<String> againstBase,
    List<String> unionFiles)
    implements Changes {
  ChangesValue {
    requireNonNull(base, "base");
    requireNonNull(revision, "revision");
    files = files.stream().sorted(Comparator.comparing(FileChange::path)).toList();
    againstBase = againstBase.stream().distinct().sorted().toList();
    unionFiles = unionFiles.stream().distinct().sorted().toList();
  }
}
