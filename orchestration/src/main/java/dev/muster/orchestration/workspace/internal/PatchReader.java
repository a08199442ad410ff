package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ReviewDiff;
import dev.muster.core.git.internal.Revisions;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.review.change.domain.Diff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the diffs that members are shown: of their own work, or of a change to review. */
public record PatchReader(Git git) {
  private static final Pattern NEXT_FILE = Pattern.compile("(?<=\n)(?=diff --git )");

  public Fork fork(Optional<String> given, String head) {
    Revisions revisions = new Revisions(git);
    String base = given.orElseGet(revisions::defaultBase);
    return new Fork(base, revisions.forkPoint(base, head));
  }

  /**
   * The change to review.
   *
   * @param head the commit that the run began at
   * @param tree what the run began with, which in place holds the uncommitted changes too
   * @param withheld the changed paths whose content the tree lacks
   */
  public Patch of(Fork fork, String head, String tree, List<GitPath> withheld, int limit) {
    try (TempFolder scratch = TempFolder.in(TempFolder.systemFolder(), "muster-review-")) {
      Path file = scratch.path().resolve("diff");
      new ReviewDiff(git).write(file, fork.commit(), tree, withheld);
      if (Files.size(file) > Diff.MAX_SIZE) {
        throw new MusterException(
            "it is larger than the limit of 64 MB; review less of it at once");
      }
      return new Patch(
          fork.base(),
          fork.commit(),
          within(limit, new String(Files.readAllBytes(file), UTF_8)),
          true,
          Optional.of(new Revisions(git).messages(fork.commit(), head)));
    } catch (IOException e) {
      throw new MusterException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The longest files lose their hunks, and so are listed as excluded or unreviewed. */
  private static String within(int limit, String diff) {
    List<String> files = new ArrayList<>(List.of(NEXT_FILE.split(diff, -1)));
    files.sort(Comparator.comparingInt(String::length));
    StringBuilder kept = new StringBuilder();
    for (String file : files) {
      int hunks = file.indexOf("\n--- ") + 1;
      kept.append(
          hunks == 0 || kept.length() + file.length() <= limit
              ? file
              : file.substring(0, hunks) + "Binary files a and b differ\n");
    }
    return kept.toString();
  }

  /** A diff that begins with a list of its files, and says so if it is cut. */
  String withSummary(String from, String to, int limit) {
    Git.Output diff =
        git.head(
            limit,
            "diff-tree",
            "--patch",
            "--find-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            "--stat=120",
            "--stat-count=200",
            from,
            to);
    return diff.isCut()
        ? diff.text()
            + "\n[The diff is cut off here. Read the rest of the files that are listed at its top.]"
        : diff.text();
  }
}
