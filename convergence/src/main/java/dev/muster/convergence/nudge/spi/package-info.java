/** The port through which a host delivers nudges itself. */
package dev.muster.convergence.nudge.spi;
