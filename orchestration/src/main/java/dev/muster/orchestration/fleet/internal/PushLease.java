package dev.muster.orchestration.fleet.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.orchestration.workspace.internal.GitCommands;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One machine's right to push a run's branches. Thread-safe, and every call blocks.
 *
 * <p>A run's branches do not only move forwards, so they are forced. What fences them is the branch
 * {@code muster/<run>.lease}, which moves in the same atomic push and is never forced. Each push
 * adds a commit to it that names the pusher's epoch. So the remote itself refuses a machine that
 * has not seen the latest push, however long that machine was frozen and wherever; and one that
 * then finds a later epoch there gives up.
 *
 * <p>The pushed commits are parents of that commit too. Every save thus stays on the remote for a
 * rewind to go back to, and one fetch brings them all.
 */
final class PushLease {
  private static final Pattern SUBJECT = Pattern.compile("muster hold (\\d{1,9}): (-?\\d{1,18})");
  private static final int ATTEMPTS = 5;

  private final Git git;
  private final GitRemote remote;
  private final String branch;
  private final long epoch;
  private final Map<String, String> pushed = new HashMap<>();
  private Optional<String> tip = Optional.empty();
  private Optional<String> emptyTree = Optional.empty();

  PushLease(Git git, GitRemote remote, String run, long epoch) {
    this.git = git.asMuster();
    this.remote = remote;
    this.branch = "muster/" + run + ".hold";
    this.epoch = epoch;
  }

  /**
   * Fetches all that was ever pushed for the run.
   *
   * @return the epoch of the last push
   * @throws MusterException if that is later than ours
   */
  synchronized Optional<Long> read() {
    Optional<String> found = remote.tip(branch);
    if (found.isEmpty()) {
      tip = found;
      return Optional.empty();
    }
    remote.fetch(branch);
    Matcher subject =
        SUBJECT.matcher(
            git.run("log", "-1", "--no-show-signature", "--format=%s", found.get(), "--").text());
    if (!subject.matches() || !subject.group(1).equals("1")) {
      throw new MusterException(
          branch + " on " + remote + " was not written by this version of Muster");
    }
    long last = Long.parseLong(subject.group(2));
    if (last > epoch) {
      throw new MusterException("another worker has taken the run over");
    }
    remote.fetchLargeFiles(found.get());
    tip = found;
    return Optional.of(last);
  }

  /**
   * Moves these branches to these commits, unless we have already.
   *
   * @throws GitRemote.Unreachable if it is worth repeating
   */
  synchronized void push(Map<String, String> commits) {
    Map<String, String> moves = new LinkedHashMap<>(commits);
    moves.entrySet().removeAll(pushed.entrySet());
    if (!moves.isEmpty()) {
      pushFenced(moves.values().stream(), moves);
      pushed.putAll(moves);
    }
  }

  /** Puts a commit on the remote with no branch of its own. */
  synchronized void upload(String commit) {
    pushFenced(Stream.of(commit), Map.of());
  }

  private void pushFenced(Stream<String> commits, Map<String, String> moves) {
    String[] kept = commits.toArray(String[]::new);
    for (int attempt = 1; ; attempt++) {
      Optional<String> before = tip;
      String marker = commit(kept);
      Map<String, String> all = new LinkedHashMap<>(moves);
      all.put(branch, marker);
      remote.pushLargeFiles(branch, before, marker, List.of(kept));
      Optional<String> refusal = remote.push(branch, all);
      if (refusal.isEmpty()) {
        tip = Optional.of(marker);
        return;
      }
      // An earlier holder may have pushed last, or a push of ours whose reply was lost.
      read();
      if (attempt == ATTEMPTS || (attempt > 1 && tip.equals(before))) {
        throw new MusterException(refusal.get());
      }
    }
  }

  /** It has no files, so it starts no CI job. */
  private String commit(String[] kept) {
    if (emptyTree.isEmpty()) {
      emptyTree = Optional.of(git.run("mktree").text());
    }
    String[] parents =
        Stream.concat(tip.stream(), Stream.of(kept)).distinct().toArray(String[]::new);
    return GitCommands.commitTree(git, emptyTree.get(), "muster hold 1: " + epoch + "\n", parents);
  }
}
