/** Reads, writes and deletes team files. */
package dev.muster.orchestration.preset.internal;
