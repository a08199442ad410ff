package dev.muster.convergence.change.domain;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

record ChangesValue(
    String base,
    List<FileChange> files,
    String revision,
    Map<String, List<LineRange>> linesAgainstBase,
    List<String> unionFiles,
    Optional<String> branch)
    implements Changes {
  ChangesValue {
    requireNonNull(base, "base");
    requireNonNull(revision, "revision");
    files = files.stream().sorted(Comparator.comparing(FileChange::path)).toList();
    linesAgainstBase = Collections.unmodifiableMap(new TreeMap<>(linesAgainstBase));
    unionFiles = unionFiles.stream().distinct().sorted().toList();
  }
}
