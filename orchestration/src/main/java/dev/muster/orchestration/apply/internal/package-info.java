/** Reads a change from git, and merges it with the user's work. Not API. */
package dev.muster.orchestration.apply.internal;
