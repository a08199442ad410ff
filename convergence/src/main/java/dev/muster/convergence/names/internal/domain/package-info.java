/** Finds a name that one side has removed and the other has begun to use, with no build. */
package dev.muster.convergence.names.internal.domain;
