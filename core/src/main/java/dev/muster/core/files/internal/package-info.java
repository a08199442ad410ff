/** The change feed that checkpoints and the radar share, and the watcher behind it. */
package dev.muster.core.files.internal;
