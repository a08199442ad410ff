/** A review's limits and progress. */
package dev.muster.review.panel.domain;
