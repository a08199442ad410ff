/** Reads changes from git and from files. Not API. */
package dev.muster.review.change.internal;
