package dev.muster.orchestration.workspace.internal;

import dev.muster.core.checkout.internal.AgentConfiguration;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.guard.internal.EditCheck;
import dev.muster.orchestration.run.domain.RunSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the members of a run in place work if they only read or review: a copy of the user's
 * checkout, brought up to date for each turn. Whatever changes there is theirs, so taking it back
 * cannot touch the user's own edits. Members take turns in place, and so share one. Blocks.
 */
final class InPlaceCopy implements EditCheck {
  private final Checkouts checkouts;
  private final Path usersCheckout;
  private final RunSpec spec;
  private @Nullable Checkout lent;
  private @Nullable EditCheck filled;

  InPlaceCopy(Checkouts checkouts, Path usersCheckout, RunSpec spec) {
    this.checkouts = checkouts;
    this.usersCheckout = usersCheckout;
    this.spec = spec;
  }

  @Override
  public synchronized Path before(String turn) throws IOException {
    if (lent == null) {
      lent = checkouts.lend(usersCheckout);
    }
    Git git = lent.git();
    String head = git.run("rev-parse", "HEAD").text();
    String tree = lent.record();
    String base;
    if (spec.team().onlyReviews()) {
      base = new Patches(git).fork(spec.base(), head).commit();
    } else {
      tree = lent.with(ignoredConfiguration(git));
      base = tree;
    }
    filled = lent.fill(tree, base, Optional.of(head)).check();
    return lent.folder();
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

  @Override
  public synchronized Findings after(String turn, Calls calls) throws IOException {
    EditCheck check = filled;
    filled = null;
    return check == null ? Findings.NONE : check.after(turn, calls);
  }

  synchronized void giveBack() {
    if (lent != null) {
      lent.close();
      lent = null;
    }
  }
}
