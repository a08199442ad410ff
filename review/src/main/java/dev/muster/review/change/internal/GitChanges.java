package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.files.internal.Scratch;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.domain.Diff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks git for a diff, and writes nothing in the repository. Every call blocks. */
public final class GitChanges {
  /** Each overrides a setting by which the user's git would hide a change or reshape its diff. */
  private static final List<String> DIFF =
      List.of(
          "diff",
          "--no-ext-diff",
          "--no-textconv",
          "--no-color",
          "--no-relative",
          "--src-prefix=a/",
          "--dst-prefix=b/",
          "--find-renames",
          "--unified=3",
          "--inter-hunk-context=0",
          "--submodule=short",
          "--ignore-submodules=dirty");

  private final Git git;
  private final Path root;
  private final Secrets secrets;
  private final Function<Path, Checkout> checkouts;

  /**
   * @param stored the file of a run's secrets
   * @param checkouts gives the checkout of a folder, whose objects hold whatever has to be stored
   */
  public GitChanges(Path folder, Optional<Path> stored, Function<Path, Checkout> checkouts) {
    Loaded.requireFolder(folder);
    Git here = Git.find(folder);
    Git.Output top = here.attempt("rev-parse", "--show-toplevel");
    if (!top.succeeded()) {
      throw new MusterException(folder + " is not in a git work tree: " + top.errors());
    }
    root = Path.of(top.text());
    git = here.in(root);
    secrets = stored.map(GitChanges::read).orElseGet(() -> Secrets.ignoredIn(git, root, List.of()));
    this.checkouts = checkouts;
  }

  private static Secrets read(Path file) {
    try {
      return Secrets.read(file).orElseThrow(() -> new MusterException(file + " is missing"));
    } catch (IOException e) {
      throw new MusterException(file + " cannot be read: " + TextFiles.cause(e), e);
    }
  }

  public Loaded commits(String from, String to) {
    return between(
        commit("base", from), commit("commit", to), "the commits from " + from + " to " + to);
  }

  public Loaded branch(String base, String head) {
    String tip = commit("commit", head);
    return between(forkPoint(base, tip), tip, "the commits on " + head + " since " + base);
  }

  /** The work tree, new files included, against the commit where it left the base. */
  public Loaded since(Optional<String> given) {
    String base = given.orElseGet(this::defaultBase);
    Optional<String> head = find("HEAD");
    String from =
        head.isEmpty() && base.equals("HEAD")
            ? git.run("hash-object", "-t", "tree", "--stdin").text()
            : forkPoint(base, commit("commit", "HEAD"));
    Checkout checkout = checkouts.apply(root);
    try {
      return diff(
          checkout.git(),
          secrets,
          base.equals("HEAD") ? "the uncommitted work" : "the changes since " + base,
          new Loaded.Sides(from, checkout.record(), head, List.of()));
    } catch (IOException e) {
      throw new MusterException("git's index cannot be copied: " + TextFiles.cause(e), e);
    }
  }

  private String defaultBase() {
    Git.Output remote =
        git.attempt("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD");
    return Stream.of(remote.text(), "main", "master", "origin/main", "origin/master")
        .filter(name -> !name.isEmpty() && find(name).isPresent())
        .findFirst()
        .orElse("HEAD");
  }

  private Loaded between(String from, String to, String description) {
    // A commit may well have a file whose name is ignored here, and that is no way to hide code.
    return diff(
        git,
        secrets.elsewhere(),
        description,
        new Loaded.Sides(from, to, Optional.of(to), List.of()));
  }

  private Loaded diff(Git runner, Secrets rule, String description, Loaded.Sides sides) {
    List<TreeChanges.Entry> found =
        new TreeChanges(runner).coveredBy(rule, sides.before(), sides.after());
    if (found.isEmpty()) {
      return diff(runner, description, sides);
    }
    Checkout checkout = checkouts.apply(root);
    String notice =
        "files that were ignored, or are copies of such, are kept from the reviewers: "
            + Excerpts.some(found.stream().map(entry -> entry.path().toString()).toList());
    return diff(
        checkout.git(),
        description,
        new Loaded.Sides(
            sides.before(),
            checkout.edit(sides.after(), TreeChanges.undoing(found)),
            sides.head(),
            List.of(notice)));
  }

  /** Through a file, so that the heap holds the diff once. */
  private Loaded diff(Git runner, String description, Loaded.Sides sides) {
    try (Scratch scratch = Scratch.in(Scratch.systemFolder(), "muster-review-")) {
      Path file = scratch.path().resolve("diff");
      runner.run(
          Stream.concat(
                  DIFF.stream(), Stream.of("--output=" + file, sides.before(), sides.after(), "--"))
              .toArray(String[]::new));
      if (!secrets.keys().isEmpty() && Files.size(file) <= Diff.MAX_SIZE) {
        Files.writeString(file, secrets.maskKeys(Files.readString(file, ISO_8859_1)), ISO_8859_1);
      }
      return new Loaded(TextFiles.diff(file), root, description, checkout -> sides);
    } catch (IOException e) {
      throw new MusterException("the diff cannot be read: " + TextFiles.cause(e), e);
    }
  }

  private String forkPoint(String base, String tip) {
    Git.Output common = git.attempt("merge-base", commit("base", base), tip);
    if (!common.succeeded()) {
      throw new MusterException(
          "the base '"
              + Excerpts.line(base, 100)
              + "' shares no history with the change; in a shallow clone, fetch more of it");
    }
    return common.text();
  }

  private String commit(String role, String name) {
    return find(name)
        .orElseThrow(
            () ->
                new MusterException(
                    "unknown "
                        + role
                        + " '"
                        + Excerpts.line(name, 100)
                        + "': it names no commit in "
                        + root));
  }

  private Optional<String> find(String name) {
    if (name.startsWith("-") || name.startsWith("^") || name.indexOf('\0') >= 0) {
      return Optional.empty();
    }
    Git.Output found = git.attempt("rev-parse", "--quiet", "--verify", name + "^{commit}");
    return found.succeeded() ? Optional.of(found.text()) : Optional.empty();
  }
}
