/** Writes reports. Not API. */
package dev.muster.review.report.internal;
