/** An Agent for any program that speaks the Agent Client Protocol. */
package dev.muster.acp;
