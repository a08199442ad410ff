/** Where reviewers find the diffs of a large change. */
package dev.muster.review.change.spi;
