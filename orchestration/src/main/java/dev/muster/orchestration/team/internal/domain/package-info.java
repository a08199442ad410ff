/** What follows from a team's mode. */
package dev.muster.orchestration.team.internal.domain;
