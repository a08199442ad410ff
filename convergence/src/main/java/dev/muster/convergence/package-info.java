/** The radar's entry point. */
package dev.muster.convergence;
