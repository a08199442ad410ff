/** Reads an agent's words for why a turn failed. Not API. */
package dev.muster.core.turn.internal.domain;
