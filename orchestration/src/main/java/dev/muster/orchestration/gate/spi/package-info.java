/** The port for checks that must pass before a run may complete. */
package dev.muster.orchestration.gate.spi;
