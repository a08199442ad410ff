/** How a review is put into words for a team. */
package dev.muster.orchestration.gate.internal.domain;
