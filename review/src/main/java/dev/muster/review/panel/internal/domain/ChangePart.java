package dev.muster.review.panel.internal.domain;

import dev.muster.review.finding.internal.domain.ChangedPathResolver;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** As much of a change as one session is given. */
public record ChangePart(List<DiffSlice> slices) {
  List<String> paths() {
    return slices.stream().map(slice -> slice.file().path()).distinct().toList();
  }

  /** The slices of which a reviewer's words lack a mark. */
  List<DiffSlice> unmarkedIn(String words) {
    return slices.stream().filter(slice -> !slice.hasAllMarksIn(words)).toList();
  }

  /** The paths that a reviewer's list of what it read leaves out. */
  List<String> pathsNotIn(List<String> listed) {
    ChangedPathResolver known =
        new ChangedPathResolver(
            Stream.concat(paths().stream(), slices.stream().map(DiffSlice::name)).toList());
    Set<String> read = new HashSet<>();
    listed.forEach(entry -> read.add(known.resolve(entry)));
    return slices.stream()
        .filter(slice -> !read.contains(slice.name()) && !read.contains(slice.file().path()))
        .map(slice -> slice.file().path())
        .toList();
  }
}
