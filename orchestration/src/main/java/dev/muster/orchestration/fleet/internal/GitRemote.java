package dev.muster.orchestration.fleet.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The git remote through which runs move between machines. Every call blocks. */
final class GitRemote {
  /** The remote did not answer, or broke off. The same call may work later. */
  static final class Unreachable extends MusterException {
    Unreachable(String message) {
      super(message);
    }
  }

  private static final String CHECK = "muster/check";

  /**
   * How git, ssh and the usual servers say that we have no right. That comes before any ref is
   * named, and with the exit code of a server that is down, so only the words tell it from one.
   */
  private static final Pattern DENIED =
      Pattern.compile(
          "(?i)returned error: 40[13]|authentication failed|could not read (username|password)"
              + "|permission denied(, please| \\()|permission to \\S+ denied|access denied|denied (for|by)"
              + "|not allowed to|not granted|marked as read.only|repository not found");

  /** How Git LFS says that its server is out of reach for now. */
  private static final Pattern LFS_OUTAGE =
      Pattern.compile(
          "(?i)dial tcp|connection (refused|reset|closed|timed out)|timeout|\\bEOF\\b|server error|rate limit|fatal error");

  private final Git git;
  private final String address;

  /**
   * @param address a URL, a path, or the name of one of the repository's remotes
   */
  GitRemote(Git git, String address) {
    if (address.isBlank() || address.startsWith("-")) {
      throw new IllegalArgumentException(
          "'" + Excerpts.line(address, 60) + "' is no git remote; give a name, a path or a URL");
    }
    this.git = git;
    this.address = address;
  }

  /** Refuses a remote that cannot be read, or pushed to atomically. It changes nothing there. */
  void check(String commit) {
    tip(CHECK);
    require(attemptPush(Stream.of("--dry-run", address, "+" + commit + ":" + ref(CHECK))));
  }

  Optional<String> tip(String branch) {
    return require(attempt("ls-remote", address, ref(branch)))
        .text()
        .lines()
        .filter(line -> line.endsWith("\t" + ref(branch)))
        .map(line -> line.substring(0, line.indexOf('\t')))
        .findFirst();
  }

  /** Brings a branch's commits here, and makes no ref for them. */
  void fetch(String branch) {
    require(attemptFetch(ref(branch)));
  }

  /** Brings what Git LFS holds for a commit that has been fetched. */
  void fetchLargeFiles(String commit) {
    unlessTimedOut(
        () -> {
          new LfsTransfer(git, address).fetch(commit);
          return commit;
        });
  }

  /** Sends what Git LFS holds for these saves, before a branch moves to a commit that has them. */
  void pushLargeFiles(String branch, Optional<String> from, String to, List<String> saves) {
    unlessTimedOut(() -> new LfsTransfer(git, address).push(ref(branch), from, to, saves))
        .ifPresent(
            failed -> {
              // If the remote is down too, this says so.
              tip(branch);
              String words = failed.errors() + " " + Excerpts.line(failed.text(), 500);
              String message =
                  withoutCredentials(this + " did not take the content of Git LFS: " + words);
              throw LFS_OUTAGE.matcher(words).find()
                  ? new Unreachable(message)
                  : new MusterException(message);
            });
  }

  /** Brings a branch here under its own name, unless that would drop a commit. */
  void fetchBranch(String branch) {
    require(attemptFetch(ref(branch) + ":" + ref(branch)));
    fetchLargeFiles(ref(branch));
  }

  boolean fetchCommit(String commit) {
    return attemptFetch(commit).succeeded();
  }

  /**
   * Moves all of these branches or none.
   *
   * @param guard the one that may only move forwards; the others are forced
   * @return why the remote refused, if it did
   */
  Optional<String> push(String guard, Map<String, String> commits) {
    Stream<String> specs =
        commits.entrySet().stream()
            .map(e -> (e.getKey().equals(guard) ? "" : "+") + e.getValue() + ":" + ref(e.getKey()));
    Git.Output pushed = attemptPush(Stream.concat(Stream.of(address), specs));
    List<String> refusals =
        pushed
            .text()
            .lines()
            .filter(line -> line.startsWith("!") && line.contains("rejected]"))
            .map(line -> line.substring(line.lastIndexOf('\t') + 1))
            .toList();
    if (refusals.isEmpty() && !pushed.errors().contains("does not support --atomic")) {
      require(pushed);
      return Optional.empty();
    }
    return Optional.of(
        withoutCredentials(
            this + " refused the push: " + String.join(", ", refusals) + " " + pushed.errors()));
  }

  private Git.Output attemptPush(Stream<String> rest) {
    Stream<String> push =
        Stream.of(
            "push",
            "--atomic",
            "--porcelain",
            "--no-follow-tags",
            "--no-signed",
            "--recurse-submodules=no");
    return attempt(Stream.concat(push, rest).toArray(String[]::new));
  }

  private Git.Output attemptFetch(String what) {
    return attempt(
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-prune",
        "--no-write-fetch-head",
        "--no-recurse-submodules",
        "--refmap=",
        address,
        what);
  }

  private Git.Output attempt(String... arguments) {
    return unlessTimedOut(() -> git.attempt(arguments));
  }

  private <T> T unlessTimedOut(Supplier<T> call) {
    try {
      return call.get();
    } catch (Git.TimedOut e) {
      throw new Unreachable(this + " did not answer: " + e.getMessage());
    }
  }

  private Git.Output require(Git.Output output) {
    if (!output.succeeded()) {
      throw DENIED.matcher(output.errors()).find()
          ? new MusterException(withoutCredentials(this + " denies access: " + output.errors()))
          : new Unreachable(withoutCredentials(this + " cannot be used: " + output.errors()));
    }
    return output;
  }

  private static String ref(String branch) {
    if (!branch.startsWith("muster/")) {
      throw new IllegalArgumentException("the branch " + branch + " is not under muster/");
    }
    return "refs/heads/" + branch;
  }

  /** A URL may hold a password or a token. */
  private static String withoutCredentials(String text) {
    return text.replaceAll("://\\S*@", "://");
  }

  static String name(String address) {
    return "the remote " + address.replaceFirst("(?s)://.*@", "://");
  }

  @Override
  public String toString() {
    return name(address);
  }
}
