/** Decides who is asked what, and when. Pure, and not API. */
package dev.muster.review.panel.internal.domain;
