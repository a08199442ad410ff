/** Threads, listeners and the journal driver, which Muster's modules share. Not API. */
package dev.muster.core.engine.internal;
