package dev.muster.http;

import dev.muster.review.ReviewFiles;
import dev.muster.review.finding.domain.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The findings that a project's clients have dismissed. Thread-safe. */
final class DismissedFindings {
  private static final int MOST = 10_000;

  private final Optional<Path> file;
  private volatile List<Finding.Known> all = List.of();

  /** Blocks. */
  DismissedFindings(Optional<Path> file) {
    this.file = file;
    all = read();
  }

  List<Finding.Known> all() {
    return all;
  }

  /** Blocks. The file is read again first, so that what others have put there is kept. */
  synchronized void set(List<Finding> findings, boolean dismissed) {
    List<Finding.Known> now = new ArrayList<>(read());
    for (Finding finding : findings) {
      now.removeIf(known -> known.fingerprint().equals(finding.fingerprint()));
      if (dismissed) {
        now.add(finding.known());
      }
    }
    if (dismissed && now.size() > MOST) {
      throw Problem.conflict("at most " + MOST + " findings can be dismissed; take some back");
    }
    file.ifPresent(kept -> ReviewFiles.writeDismissed(now, kept));
    all = List.copyOf(now);
  }

  private List<Finding.Known> read() {
    return file.filter(Files::exists).map(ReviewFiles::dismissed).orElse(all);
  }
}
