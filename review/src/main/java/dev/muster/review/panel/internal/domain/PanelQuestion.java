package dev.muster.review.panel.internal.domain;

/** What a reviewer is asked in a turn. */
public enum PanelQuestion {
  /** To review a part whose hunks are in the prompt. */
  SHOWN,
  /** To review a part whose diffs it must open. */
  TO_OPEN,
  /** To go on without a tool, after it stopped at being denied one. */
  GO_ON,
  /** To write up what it has, after it was stopped at the cap. */
  WRITE_UP,
  /** To say its answer again, in the format. */
  RESTATE,
  /** To say it again with nothing else, since words beside its findings may be an objection. */
  CLARIFY
}
