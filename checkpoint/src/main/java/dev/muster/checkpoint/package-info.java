/** Checkpoints and rewind. Start at {@link dev.muster.checkpoint.Checkpoints}. */
package dev.muster.checkpoint;
