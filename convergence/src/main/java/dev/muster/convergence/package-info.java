/** Reserved for the radar that warns when two worktrees will conflict. It has no API yet. */
package dev.muster.convergence;
