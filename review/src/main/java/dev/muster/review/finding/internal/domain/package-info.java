/** Reads reviewers' answers. Pure, and not API. */
package dev.muster.review.finding.internal.domain;
