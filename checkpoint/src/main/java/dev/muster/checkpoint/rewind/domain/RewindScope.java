package dev.muster.checkpoint.rewind.domain;

/** What a rewind takes back. */
public enum RewindScope {
  CODE,
  CONVERSATION,
  /** Both, or neither. */
  BOTH;

  public boolean hasCode() {
    return this != CONVERSATION;
  }

  public boolean hasConversation() {
    return this != CODE;
  }
}
