package dev.muster.core.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the commits that a change lies between. Every call blocks. */
public record Revisions(Git git) {
  /** The most bytes of a change's commit messages that are read. */
  private static final int MESSAGES_LIMIT = 8_000;

  private static final String BRANCH = "refs/heads/";
  private static final String REMOTE = "refs/remotes/";

  /** The remotes' names, with {@code origin} first. */
  public List<String> remotes() {
    return git.run("remote")
        .text()
        .lines()
        .sorted(Comparator.comparing(remote -> !remote.equals("origin")))
        .toList();
  }

  /** The default branch of the first remote that names one, as {@code refs/remotes/origin/main}. */
  public Optional<String> remoteDefault() {
    return remotes().stream().flatMap(remote -> defaultOf(remote).stream()).findFirst();
  }

  private Optional<String> defaultOf(String remote) {
    return Optional.of(git.attempt("symbolic-ref", "--quiet", REMOTE + remote + "/HEAD").text())
        .filter(ref -> find(ref).isPresent());
  }

  /** What a review compares with: origin's default branch, else main or master, else HEAD. */
  public String defaultBase() {
    return Stream.concat(
            defaultOf("origin").map(ref -> ref.replaceFirst("^" + REMOTE, "")).stream(),
            Stream.of("main", "master", "origin/main", "origin/master"))
        .filter(name -> find(name).isPresent())
        .findFirst()
        .orElse("HEAD");
  }

  /**
   * The last commit that a branch shares with its base. Where the base is a local branch, its copy
   * on the remote counts too, since people fetch and branch off without pulling.
   *
   * @throws MusterException if the base is unknown or unrelated
   */
  public String forkPoint(String base, String tip) {
    Git.Output common =
        git.attempt(
            Stream.concat(
                    Stream.of("merge-base", tip, commit("base", base)), onRemote(base).stream())
                .toArray(String[]::new));
    if (!common.succeeded()) {
      throw new MusterException(
          "the base '"
              + Excerpts.line(base, 100)
              + "' shares no history with the change; name another, or fetch more of a shallow clone");
    }
    return common.text();
  }

  /** Only a branch of the same name: one that the base merely tracks could be the change itself. */
  private Optional<String> onRemote(String base) {
    String name = base.startsWith(BRANCH) ? base.substring(BRANCH.length()) : base;
    if (name.equals("HEAD") || find(BRANCH + name).isEmpty()) {
      return Optional.empty();
    }
    String remote = git.attempt("config", "--get", "branch." + name + ".remote").text();
    return find(REMOTE + (remote.isEmpty() ? "origin" : remote) + "/" + name);
  }

  /**
   * The commit that a name stands for.
   *
   * @param role what the name is to the user, such as "base"
   * @throws MusterException if it names no commit
   */
  public String commit(String role, String name) {
    return find(name)
        .orElseThrow(
            () ->
                new MusterException(
                    "unknown "
                        + role
                        + " '"
                        + Excerpts.line(name, 100)
                        + "': it names no commit; give a branch, a tag or a commit"));
  }

  public Optional<String> find(String name) {
    return Optional.of(name)
        .filter(plain -> plain.matches("[^-^\\x00][^\\x00]*"))
        .map(plain -> git.attempt("rev-parse", "--quiet", "--verify", plain + "^{commit}"))
        .filter(Git.Output::succeeded)
        .map(Git.Output::text);
  }

  /** The messages of the commits after one and up to another, newest first; or their start. */
  public String messages(String from, String to) {
    Git.Output log =
        git.head(
            MESSAGES_LIMIT,
            "rev-list",
            "--no-merges",
            "--no-commit-header",
            "--encoding=UTF-8",
            "--format=commit %h%n%B",
            from + ".." + to,
            "--");
    // At a line's end, so that half of a key is not left where the whole would be masked.
    String text = log.text();
    return log.isCut()
        ? text.substring(0, text.lastIndexOf('\n') + 1) + "[The rest is cut off.]"
        : text.strip();
  }
}
