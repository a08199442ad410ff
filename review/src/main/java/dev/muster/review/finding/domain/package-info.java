/** Reviewers' results, and the pure aggregator that makes one report of them. */
package dev.muster.review.finding.domain;
