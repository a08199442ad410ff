/** The port through which worktrees are read. */
package dev.muster.convergence.change.spi;
