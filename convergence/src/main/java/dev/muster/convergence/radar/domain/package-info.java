/** What a radar reports. */
package dev.muster.convergence.radar.domain;
