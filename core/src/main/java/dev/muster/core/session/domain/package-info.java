/** The session machine and its watchdog: every decision about a turn, as pure functions. */
package dev.muster.core.session.domain;
