/** Runs the git program for Muster's own modules. Not API. */
package dev.muster.core.git.internal;
