/** A change, as a parsed diff. */
package dev.muster.review.change.domain;
