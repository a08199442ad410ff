package dev.muster.core.session.domain;

/**
 * Why a session did not do what it was asked. It is as it was, and goes on.
 *
 * @param message names the cause, and is fit to show to a user
 */
public record SessionRefusal(Reason reason, String message) {
  /** More reasons may be added. */
  public enum Reason {
    /** The agent does not offer that setting, or that value of it. */
    NOT_OFFERED,
    /** The agent could not be opened, or would not change the setting. */
    AGENT_FAILED,
    /** The agent would stop asking, in a session whose user may not overrule the policy. */
    BYPASSES_POLICY,
    /** The prompt's turn has begun. */
    ALREADY_BEGUN,
    /** The queue has no such prompt, or the session no such notice or grant. */
    NOT_FOUND,
    /** Another process has the session open. */
    DRIVEN_ELSEWHERE,
    /** A turn is in the way. */
    BUSY,
    /** No turn is running, or it ended first. */
    NO_TURN,
    /** As many wait as can. */
    FULL,
    /** The session was closed or put away. */
    CLOSED
  }
}
