/** Who is in a team, and the teams that are built in. */
package dev.muster.orchestration.team.domain;
