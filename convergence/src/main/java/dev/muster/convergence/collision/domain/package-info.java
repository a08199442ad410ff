/** The pure classifier, and what it finds. */
package dev.muster.convergence.collision.domain;
