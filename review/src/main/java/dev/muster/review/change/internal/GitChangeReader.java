package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ReviewDiff;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks git for a diff, and writes nothing in the repository. Every call blocks. */
public final class GitChangeReader {
  private final Git git;
  private final Revisions revisions;
  private final Path root;
  private final Secrets secrets;

  /** Whether the secrets are a run's, which has already left them out of its work. */
  private final boolean secretsAreARuns;

  private final Function<Path, Checkout> checkouts;

  /**
   * @param secretsFile the file of a run's secrets
   * @param checkouts gives the one checkout of a folder, whose objects hold what has to be stored
   */
  public GitChangeReader(
      Path folder, Optional<Path> secretsFile, Function<Path, Checkout> checkouts) {
    ResolvedChange.requireFolder(folder);
    Git here = Git.find(folder);
    Git.Output top = here.attempt("rev-parse", "--show-toplevel");
    if (!top.succeeded()) {
      throw new MusterException(folder + " is not in a git work tree: " + top.errors());
    }
    root = Path.of(top.text());
    git = here.in(root);
    revisions = new Revisions(git);
    secrets =
        secretsFile
            .map(GitChangeReader::readSecrets)
            .orElseGet(() -> Secrets.ignoredIn(git, root, List.of()));
    secretsAreARuns = secretsFile.isPresent();
    this.checkouts = checkouts;
  }

  private static Secrets readSecrets(Path file) {
    try {
      return Secrets.read(file).orElseThrow(() -> new MusterException(file + " is missing"));
    } catch (IOException e) {
      throw new MusterException(file + " cannot be read: " + Failures.describe(e), e);
    }
  }

  public ResolvedChange commits(String from, String to) {
    return between(
        revisions.commit("base", from),
        revisions.commit("commit", to),
        "the commits from " + from + " to " + to);
  }

  public ResolvedChange branch(String base, String head) {
    String tip = revisions.commit("commit", head);
    return between(
        revisions.forkPoint(base, tip), tip, "the commits on " + head + " since " + base);
  }

  /** The work tree, new files included, against the commit where it left the base. */
  public ResolvedChange since(Optional<String> given) {
    String base = given.orElseGet(revisions::defaultBase);
    Optional<String> head = revisions.find("HEAD");
    String from =
        head.isEmpty() && base.equals("HEAD")
            ? git.run("hash-object", "-t", "tree", "--stdin").text()
            : revisions.forkPoint(base, revisions.commit("commit", "HEAD"));
    Checkout checkout = checkouts.apply(root);
    try {
      Checkout.Recorded files = checkout.record(secrets);
      return load(
          checkout.git(),
          secrets,
          files.leftOut(),
          base.equals("HEAD") ? "the uncommitted work" : "the changes since " + base,
          new ResolvedChange.Trees(from, files.tree(), head, List.of()),
          new ReviewDiff(checkout.git()).inOtherRepositories());
    } catch (IOException e) {
      throw new MusterException("git's index cannot be copied: " + Failures.describe(e), e);
    }
  }

  private ResolvedChange between(String from, String to, String description) {
    // A commit may well have a file whose name is ignored here, and that is no way to hide code.
    return load(
        git,
        secrets.elsewhere(),
        List.of(),
        description,
        new ResolvedChange.Trees(from, to, Optional.of(to), List.of()),
        List.of());
  }

  /**
   * @param leftOut the secrets that are not in the later side; any others are taken out of it
   */
  private ResolvedChange load(
      Git runner,
      Secrets rule,
      List<GitPath> leftOut,
      String description,
      ResolvedChange.Trees trees,
      List<GitPath> inOtherRepositories) {
    String messages =
        secrets.maskKeys(
            trees.head().map(head -> revisions.messages(trees.before(), head)).orElse(""));
    List<TreeChanges.Entry> found =
        new TreeChanges(runner).coveredBy(rule, trees.before(), trees.after());
    if (found.isEmpty() && leftOut.isEmpty()) {
      ParsedDiff diff = diff(runner, trees, inOtherRepositories);
      return new ResolvedChange(diff, messages, root, description, Optional.of(trees));
    }
    Checkout checkout = checkouts.apply(root);
    List<GitPath> secretPaths =
        Stream.concat(leftOut.stream(), found.stream().map(TreeChanges.Entry::path))
            .distinct()
            .toList();
    ResolvedChange.Trees withoutSecrets =
        new ResolvedChange.Trees(
            trees.before(),
            checkout.edit(trees.after(), TreeChanges.undoing(found)),
            trees.head(),
            List.of(
                "files that were ignored, or are copies of such, are kept from the reviewers: "
                    + Excerpts.some(secretPaths.stream().map(GitPath::toString).toList())));
    List<GitPath> withheld =
        secretsAreARuns
            ? inOtherRepositories
            : Stream.concat(inOtherRepositories.stream(), secretPaths.stream()).toList();
    ParsedDiff diff = diff(checkout.git(), withoutSecrets, withheld);
    return new ResolvedChange(diff, messages, root, description, Optional.of(withoutSecrets));
  }

  /** Through a file, so that the heap holds the diff once. */
  private ParsedDiff diff(Git runner, ResolvedChange.Trees trees, List<GitPath> withheld) {
    try (TempFolder scratch = TempFolder.in(TempFolder.systemFolder(), "muster-review-")) {
      Path file = scratch.path().resolve("diff");
      new ReviewDiff(runner).write(file, trees.before(), trees.after(), withheld);
      if (!secrets.keys().isEmpty() && Files.size(file) <= Diff.MAX_SIZE) {
        Files.writeString(file, secrets.maskKeys(Files.readString(file, ISO_8859_1)), ISO_8859_1);
      }
      return ReviewInputFiles.diff(file);
    } catch (IOException e) {
      throw new MusterException("the diff cannot be read: " + Failures.describe(e), e);
    }
  }
}
