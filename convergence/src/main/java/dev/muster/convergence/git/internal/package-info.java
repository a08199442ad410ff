/** The differ that runs git. */
package dev.muster.convergence.git.internal;
