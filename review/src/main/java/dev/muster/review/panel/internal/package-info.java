/** Carries out the panel machine's effects. Not API. */
package dev.muster.review.panel.internal;
