/** What a chat panel draws, as a pure fold over a session's events. */
package dev.muster.core.transcript.domain;
