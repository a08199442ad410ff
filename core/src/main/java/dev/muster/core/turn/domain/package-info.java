/**
 * What goes into a turn and what comes out. A turn is one prompt and all that the agent does about
 * it.
 */
package dev.muster.core.turn.domain;
