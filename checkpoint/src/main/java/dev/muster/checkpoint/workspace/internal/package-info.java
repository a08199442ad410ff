/** Reads a folder into a snapshot, and writes changes back. */
package dev.muster.checkpoint.workspace.internal;
