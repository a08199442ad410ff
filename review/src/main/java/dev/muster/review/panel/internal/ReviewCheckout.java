package dev.muster.review.panel.internal;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Failures;
import dev.muster.review.change.internal.ResolvedChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The checkout of one review, from when it is first needed to the review's end. Blocks. Its user
 * holds its lock, since a read that was given up on may still be filling it at the end.
 */
final class ReviewCheckout {
  private final PanelResources panel;
  private @Nullable Checkout lent;

  /**
   * Where reviewers work, and what they find there.
   *
   * @param fromBase the changed files that are the base's there
   */
  record Contents(Path folder, TurnChecks checks, List<String> fromBase, List<String> notices) {}

  ReviewCheckout(PanelResources panel) {
    this.panel = panel;
  }

  Checkout of(Path folder) {
    if (lent == null) {
      lent = panel.checkouts().acquire(folder);
    }
    return lent;
  }

  /** Fills it with the change, unless there is nothing to review. */
  Contents fill(ResolvedChange change) {
    if (!panel.inCheckouts() || change.diff().paths().isEmpty()) {
      return new Contents(change.root(), TurnChecks.NONE, List.of(), List.of());
    }
    Checkout checkout = of(change.root());
    try {
      ResolvedChange.Trees trees = change.treesIn(checkout);
      Checkout.Filled filled =
          checkout.fill(trees.after(), trees.before(), trees.head(), checkout.source(), List.of());
      TurnChecks checks = new TurnChecks(Optional.of(filled.check()), Optional.of(change.root()));
      return new Contents(checkout.folder(), checks, filled.fromBase(), trees.notices());
    } catch (IOException e) {
      throw new MusterException(
          "the reviewers' checkout cannot be made: " + Failures.describe(e), e);
    }
  }

  synchronized void giveBack() {
    if (lent != null) {
      lent.close();
      lent = null;
    }
  }
}
