package dev.muster.review.change.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.domain.Diff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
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

  public GitChanges(Path folder) {
    Loaded.requireFolder(folder);
    Git here = Git.find(folder);
    Git.Output top = here.attempt("rev-parse", "--show-toplevel");
    if (!top.succeeded()) {
      throw new MusterException(folder + " is not in a git work tree: " + top.errors());
    }
    root = Path.of(top.text());
    git = here.in(root);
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
    try (Scratch scratch = Scratch.in(Scratch.systemFolder())) {
      return diff(
          withNewFiles(scratch.path()),
          scratch,
          base.equals("HEAD") ? "the uncommitted work" : "the changes since " + base,
          from);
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

  /** Git with an index and an object folder of our own, in which untracked files are announced. */
  private Git withNewFiles(Path scratch) throws IOException {
    Path index = scratch.resolve("index");
    Path theirs = gitPath("index");
    if (Files.exists(theirs)) {
      // With its time, which tells git whose cached size and time it may not trust.
      Files.copy(theirs, index, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Path objects = scratch.resolve("objects");
    Files.writeString(
        Files.createDirectories(objects.resolve("info")).resolve("alternates"),
        gitPath("objects") + "\n");
    Git own =
        git.with("GIT_INDEX_FILE", index.toString())
            .with("GIT_OBJECT_DIRECTORY", objects.toString());
    List<GitPath> untracked =
        own.run("ls-files", "-z", "--others", "--exclude-standard").paths().stream()
            .filter(path -> !path.isFolder())
            .toList();
    if (untracked.size() > Diff.MAX_FILES) {
      throw new MusterException(
          "there are more than " + Diff.MAX_FILES + " untracked files; have git ignore some");
    }
    if (!untracked.isEmpty()) {
      own.with("GIT_LITERAL_PATHSPECS", "1")
          .feed(
              GitPath.join(untracked),
              "add",
              "--intent-to-add",
              "--sparse",
              "--pathspec-from-file=-",
              "--pathspec-file-nul");
    }
    return own;
  }

  private Path gitPath(String name) {
    return root.resolve(git.run("rev-parse", "--git-path", name).text());
  }

  private Loaded between(String from, String to, String description) {
    try (Scratch scratch = Scratch.in(Scratch.systemFolder())) {
      return diff(git, scratch, description, from, to);
    }
  }

  /** Through a file, so that the heap holds the diff once. */
  private Loaded diff(Git runner, Scratch scratch, String description, String... commits) {
    Path file = scratch.path().resolve("diff");
    runner.run(
        Stream.of(DIFF, List.of("--output=" + file), List.of(commits), List.of("--"))
            .flatMap(List::stream)
            .toArray(String[]::new));
    return new Loaded(TextFiles.diff(file), root, description);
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
