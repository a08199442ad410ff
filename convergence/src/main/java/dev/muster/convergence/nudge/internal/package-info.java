/** Carries out the radar's decisions. */
package dev.muster.convergence.nudge.internal;
