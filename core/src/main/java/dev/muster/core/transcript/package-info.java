/** Reads and follows what a chat panel draws. */
package dev.muster.core.transcript;
