package dev.muster.orchestration.apply.domain;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import java.util.Optional;

/** How an apply ended. Immutable. It may gain methods, so only Muster implements it. */
public interface ApplyResult {
  /**
   * {@code APPLIED} only if the files were seen to hold the change afterwards; never {@code
   * PARTIAL}. A hook that refuses the commit gives {@code FAILED}.
   */
  RewindResult.Outcome outcome();

  /** Why it was not applied; empty if it was. */
  String reason();

  /** The plan as it stood at the go-ahead. After {@code STALE}, this is the one to show. */
  ApplyPlan plan();

  /**
   * The checkpoint of how things stood just before, if anything was written. A rewind to it takes
   * back the files of this and of later applies, and keeps the user's later edits. A commit stays.
   */
  Optional<String> saved();

  /** The commit that was made. */
  Optional<String> commit();
}
