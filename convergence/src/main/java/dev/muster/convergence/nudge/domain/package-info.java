/** What a session is told. */
package dev.muster.convergence.nudge.domain;
