package dev.muster.convergence.names.internal.domain;

import dev.muster.convergence.change.domain.FileChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One side of a merge, as {@link RemovedNames} reads it. */
public interface ChangedSources {
  /** Each changed file, with what it does to names. */
  Map<FileChange, NameChanges> files();

  /** A changed file as it is now; empty if it is deleted, or is not source code. */
  Optional<SourceFile> after(FileChange file);

  /** A file as it was before the changes. */
  Optional<SourceFile> before(String path);

  /** The files that had this word before the changes, even if only in a comment. */
  List<String> pathsWith(String word);

  /** Every file that there was before the changes. */
  List<String> paths();
}
