/** The port behind which a model or a coding agent sits. */
package dev.muster.core.agent.spi;
