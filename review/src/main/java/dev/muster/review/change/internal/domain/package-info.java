/** Reads unified diffs. Pure, and not API. */
package dev.muster.review.change.internal.domain;
