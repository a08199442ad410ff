/** Reserved for the review panel. It has no API yet. */
package dev.muster.review;
