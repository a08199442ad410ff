/** What one worktree changed. */
package dev.muster.convergence.change.domain;
