/** The port behind which snapshots are kept. */
package dev.muster.checkpoint.snapshot.spi;
