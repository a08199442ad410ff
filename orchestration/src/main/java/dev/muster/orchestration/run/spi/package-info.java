/** The port through which the run machine's effects are carried out. */
package dev.muster.orchestration.run.spi;
