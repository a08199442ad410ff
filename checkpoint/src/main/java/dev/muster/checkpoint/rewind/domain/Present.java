package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.List;

/**
 * The folder as it is now, which has just been captured. It does not change while a plan is made.
 */
public interface Present {
  /** What is at a path. Under a folder that was not captured, that folder's entry. */
  PathContent at(String path);

  /** The paths of all that is under a folder, at any depth. */
  List<String> under(String folder);

  /** What was not captured, but for each {@code .git}. */
  List<Uncovered> uncovered();
}
