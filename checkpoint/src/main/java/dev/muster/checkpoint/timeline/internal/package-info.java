/**
 * Takes checkpoints, and keeps each folder's history of them. Start at {@link
 * dev.muster.checkpoint.timeline.internal.CheckpointRecorder}.
 */
package dev.muster.checkpoint.timeline.internal;
