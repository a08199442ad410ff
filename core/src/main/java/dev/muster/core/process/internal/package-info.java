/** Finding, running and ending child processes, for Muster's own modules. Not API. */
package dev.muster.core.process.internal;
