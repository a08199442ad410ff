package dev.muster.review.panel.internal;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkout;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.review.change.internal.ResolvedChange;
import dev.muster.review.change.internal.ReviewInputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The checkout of one review, from when it is first needed to the review's end. Blocks. */
public final class ReviewCheckout {
  private final Checkouts checkouts;
  private final boolean forReviewers;
  private @Nullable Checkout lent;

  /**
   * Where reviewers work.
   *
   * @param fromBase the changed files that are the base's there
   */
  public record Place(
      Path folder, TurnChecks checks, List<String> fromBase, List<String> notices) {}

  /**
   * @param forReviewers false to use it only for reading the change
   */
  ReviewCheckout(Checkouts checkouts, boolean forReviewers) {
    this.checkouts = checkouts;
    this.forReviewers = forReviewers;
  }

  public Checkout of(Path folder) {
    if (lent == null) {
      lent = checkouts.lend(folder);
    }
    return lent;
  }

  /** Fills it with the change, unless there is nothing to review. */
  public Place fill(ResolvedChange change) {
    if (!forReviewers || change.diff().paths().isEmpty()) {
      return new Place(change.root(), TurnChecks.NONE, List.of(), List.of());
    }
    Checkout checkout = of(change.root());
    try {
      ResolvedChange.Sides sides = change.sides().in(checkout);
      Checkout.Filled filled =
          checkout.fill(sides.after(), sides.before(), sides.head(), checkout.source(), List.of());
      return new Place(
          checkout.folder(),
          new TurnChecks(Optional.of(filled.check()), Optional.of(change.root())),
          filled.fromBase(),
          sides.notices());
    } catch (IOException e) {
      throw new MusterException(
          "the reviewers' checkout cannot be made: " + ReviewInputFiles.cause(e), e);
    }
  }

  void giveBack() {
    if (lent != null) {
      lent.close();
      lent = null;
    }
  }
}
