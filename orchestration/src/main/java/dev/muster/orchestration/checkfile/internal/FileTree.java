package dev.muster.orchestration.checkfile.internal;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A project's files at one moment, by their paths from its root. Every method may block. */
public interface FileTree {
  Set<String> paths();

  /** Empty if there is no such file, or it is too large to be anybody's source. */
  Optional<String> text(String path);

  /** The files that have this text in them. */
  List<String> containing(String text);
}
