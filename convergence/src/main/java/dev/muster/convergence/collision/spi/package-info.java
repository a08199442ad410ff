/** The port for clashes that a merge cannot see. */
package dev.muster.convergence.collision.spi;
