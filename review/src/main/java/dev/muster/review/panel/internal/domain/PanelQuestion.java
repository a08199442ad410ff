package dev.muster.review.panel.internal.domain;

import java.util.Locale;

/** What a reviewer is asked in a turn. */
enum PanelQuestion {
  /** To review a part whose hunks are in the prompt. */
  REVIEW_INLINE,
  /** To review a part whose stored diffs it must open. */
  REVIEW_STORED,
  /** To go on without a tool, after it stopped at being denied one. */
  GO_ON,
  /** To write up what it has, after it was stopped at the cap. */
  WRITE_UP,
  /** To say its answer again, in the format. */
  RESTATE,
  /** To say it again with nothing else, since words beside its findings may be an objection. */
  CLARIFY;

  String promptFile() {
    return "questions/" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
