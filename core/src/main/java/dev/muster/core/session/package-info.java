/** Conversations with one agent each. Start at {@link dev.muster.core.session.Sessions}. */
package dev.muster.core.session;
