package dev.muster.review.panel.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.SessionOptions;
import dev.muster.review.change.internal.ResolvedChange;
import dev.muster.review.change.spi.DiffStore;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.panel.internal.domain.ChangePart;
import dev.muster.review.panel.internal.domain.DiffSlice;
import dev.muster.review.panel.internal.domain.PanelMachine;
import dev.muster.review.panel.internal.domain.PanelPrompts;
import dev.muster.review.panel.internal.domain.ReviewPlan;
import dev.muster.review.panel.internal.domain.ReviewerInstructions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * All that is read and written before any reviewer starts.
 *
 * @param sessions the options of each reviewer's sessions
 */
record PreparedReview(
    ResolvedChange change,
    ReviewCheckout.Contents checkout,
    PanelPrompts prompts,
    List<SessionOptions> sessions) {
  /** Reads the prompts and the change, fills the checkout, and stores a large diff. Blocks. */
  static PreparedReview prepare(
      String id, ReviewRequest request, ReviewCheckout checkout, DiffStore store) {
    List<String> names = request.members().stream().map(PanelMachine.Member::name).toList();
    PromptFolder folder =
        request
            .promptFolder()
            .map(path -> PromptFolder.read(path, names))
            .orElse(PromptFolder.NONE);
    String guidelines = request.guidelines().stream().map(Supplier::get).collect(joining("\n\n"));
    ResolvedChange change;
    ReviewCheckout.Contents contents;
    synchronized (checkout) {
      change = request.change().apply(checkout::of);
      contents = checkout.fill(change);
    }
    ReviewerInstructions instructions =
        new ReviewerInstructions(folder.base(), request.scope(), guidelines, contents.fromBase());
    List<SessionOptions> sessions = new ArrayList<>();
    for (ReviewRequest.ReviewerSetup reviewer : request.reviewers()) {
      String name = reviewer.member().name();
      boolean tools = reviewer.member().tools();
      SessionOptions.Builder session =
          SessionOptions.builder(name, reviewer.agent(), contents.folder())
              .team("review-" + id)
              .permissions(tools ? PermissionPolicy.READ_ONLY : PermissionPolicy.NO_TOOLS)
              .limits(request.sessionLimits())
              .instructions(instructions.text(name, reviewer.prompt().or(() -> folder.of(name))));
      reviewer.model().ifPresent(session::model);
      sessions.add(session.build());
    }
    ReviewPlan plan = ReviewPlan.of(change.diff(), request.exclusions(), request.limits());
    Map<String, String> storedAt = new HashMap<>();
    if (plan.large() && request.members().stream().anyMatch(PanelMachine.Member::tools)) {
      for (ChangePart part : plan.withTools()) {
        for (DiffSlice slice : part.slices()) {
          storedAt.put(slice.name(), store.put(id, slice.name(), slice.markedText()));
        }
      }
    }
    PanelPrompts prompts = new PanelPrompts(plan, change.messages(), storedAt, true);
    return new PreparedReview(change, contents, prompts, sessions);
  }

  /** Tells an aggregator about the change. */
  void applyTo(ReviewAggregator.Builder aggregator) {
    checkout.notices().forEach(aggregator::notice);
    change.commit().ifPresent(aggregator::commit);
    prompts.plan().applyTo(aggregator).diff(change.diff());
  }
}
