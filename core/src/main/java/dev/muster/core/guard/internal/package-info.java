/** Compares what a turn did to files with what it was allowed to do. */
package dev.muster.core.guard.internal;
