/** The radar's pure machine. It is no part of the API. */
package dev.muster.convergence.radar.internal.domain;
