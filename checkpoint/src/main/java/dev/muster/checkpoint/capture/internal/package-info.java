/**
 * Reads a folder into a snapshot. Start at {@link
 * dev.muster.checkpoint.capture.internal.FolderCapturer}.
 */
package dev.muster.checkpoint.capture.internal;
