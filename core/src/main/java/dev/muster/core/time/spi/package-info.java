/** The port through which the engine tells the time and gets to run. */
package dev.muster.core.time.spi;
