/** Reserved for per-turn checkpoints and rewind. It has no API yet. */
package dev.muster.checkpoint;
