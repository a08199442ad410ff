package dev.muster.orchestration.workspace.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.checkout.internal.AgentConfiguration;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.guard.internal.EditCheck;
import dev.muster.core.guard.internal.EditCheck.Calls;
import dev.muster.core.guard.internal.EditCheck.Findings;
import dev.muster.orchestration.run.domain.RunSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one checkout of the members that review, or that only read in a run in place. Whatever
 * changes there is theirs, so taking it back cannot touch the user's own edits. Blocks.
 */
final class ReadersCheckout {
  private final Checkouts checkouts;
  private final Path usersCheckout;
  private final Path scratch;
  private final RunSpec spec;
  private final Set<String> running = new HashSet<>();
  private @Nullable Checkout borrowed;
  private @Nullable EditCheck filled;

  ReadersCheckout(Checkouts checkouts, Path usersCheckout, Path scratch, RunSpec spec) {
    this.checkouts = checkouts;
    this.usersCheckout = usersCheckout;
    this.scratch = scratch;
    this.spec = spec;
  }

  /**
   * @param workspace the member's, whose files it is to find
   */
  EditCheck forMemberIn(Path workspace) {
    return new EditCheck() {
      @Override
      public Path before(String turn) throws IOException {
        return begin(turn, workspace);
      }

      @Override
      public Findings after(String turn, Calls calls) throws IOException {
        return end(turn, calls);
      }

      @Override
      public void abandon(String turn) {
        leave(turn);
      }
    };
  }

  /** A change under review stays as it is, so the first turn fills it for the whole run. */
  private synchronized Path begin(String turn, Path workspace) throws IOException {
    if (borrowed == null) {
      borrowed = checkouts.acquire(usersCheckout);
    }
    boolean reviews = spec.team().onlyReviews();
    if (reviews ? filled == null : running.isEmpty()) {
      Git git = borrowed.git();
      Git there = Git.findAgain(workspace);
      String head = there.run("rev-parse", "HEAD").text();
      String tree = spec.inPlace() ? withoutSecrets(borrowed, head) : head;
      String base = reviews ? new PatchReader(git).fork(spec.base(), head).commit() : tree;
      // In the run's worktree, what is untracked was copied there or made by a setup command.
      List<GitPath> more =
          !reviews
              ? ignoredConfiguration(git)
              : spec.inPlace() ? List.of() : there.run("ls-files", "-z", "--others").paths();
      filled =
          borrowed
              .fill(
                  tree,
                  base,
                  Optional.of(head),
                  spec.inPlace() ? borrowed.source() : workspace,
                  more)
              .check();
    }
    running.add(turn);
    return borrowed.folder();
  }

  /** The user's files. Their index and their commits may by now have a secret too. */
  private String withoutSecrets(Checkout checkout, String head) throws IOException {
    Secrets secrets = WorkspaceSecrets.stored(scratch).orElseGet(checkout::findSecrets);
    String tree = checkout.record(secrets).tree();
    String start = InPlaceWorkspace.startCommit(head, scratch);
    return checkout.edit(
        tree, TreeChanges.undoing(new TreeChanges(checkout.git()).coveredBy(secrets, start, tree)));
  }

  /** The user's own settings, without which an agent may not find its model or its key. */
  private static List<GitPath> ignoredConfiguration(Git git) {
    return git
        .run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        .paths()
        .stream()
        .filter(
            path ->
                AgentConfiguration.includes(path.name()) && !path.name().contains("/node_modules/"))
        .flatMap(
            path ->
                path.isFolder()
                    ? git
                        .run("ls-files", "-z", "--others", "--", ":(glob)" + path + "*")
                        .paths()
                        .stream()
                    : Stream.of(path))
        .filter(path -> !path.isFolder())
        .toList();
  }

  private synchronized Findings end(String turn, Calls calls) throws IOException {
    return leave(turn) ? requireNonNull(filled).after(turn, calls) : Findings.NONE;
  }

  private synchronized boolean leave(String turn) {
    return running.remove(turn);
  }

  synchronized void giveBack() {
    if (borrowed != null) {
      borrowed.close();
      borrowed = null;
      filled = null;
      running.clear();
    }
  }
}
