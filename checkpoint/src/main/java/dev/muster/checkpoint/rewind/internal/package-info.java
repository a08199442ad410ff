/**
 * Plans, applies and recovers rewinds, and lists and copies checkpoints. Start at {@link
 * dev.muster.checkpoint.rewind.internal.FolderRewinder}.
 */
package dev.muster.checkpoint.rewind.internal;
