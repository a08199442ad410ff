/** The port through which an editor keeps step with a rewind. */
package dev.muster.checkpoint.rewind.spi;
