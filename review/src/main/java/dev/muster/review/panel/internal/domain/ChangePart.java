package dev.muster.review.panel.internal.domain;

import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.finding.internal.domain.ChangedPathResolver;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** As much of a change as one session is given. */
public record ChangePart(List<Slice> slices) {
  /**
   * A file's diff, or a share of one that is too long for a part.
   *
   * @param name unique in the plan, and fit to be a file's
   * @param number which of the file's slices it is, from 1
   */
  public record Slice(String name, FileDiff file, int number, int count, String text) {}

  List<String> paths() {
    return slices.stream().map(slice -> slice.file().path()).distinct().toList();
  }

  /** The slices of which a reviewer's words lack a mark. */
  List<Slice> unmarkedIn(String words) {
    return slices.stream().filter(slice -> !DiffSlice.allIn(words, slice)).toList();
  }

  /** The paths that a reviewer's list of what it read leaves out. */
  List<String> notIn(List<String> listed) {
    ChangedPathResolver known =
        new ChangedPathResolver(
            Stream.concat(paths().stream(), slices.stream().map(Slice::name)).toList());
    Set<String> read = new HashSet<>();
    listed.forEach(entry -> read.add(known.resolve(entry)));
    return slices.stream()
        .filter(slice -> !read.contains(slice.name()) && !read.contains(slice.file().path()))
        .map(slice -> slice.file().path())
        .toList();
  }
}
