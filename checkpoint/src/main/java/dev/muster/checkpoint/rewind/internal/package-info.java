/** Gathers what a rewind is planned from, and carries out the machine's effects. */
package dev.muster.checkpoint.rewind.internal;
