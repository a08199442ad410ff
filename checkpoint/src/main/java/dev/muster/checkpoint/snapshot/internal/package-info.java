/** Trees as stored objects, and the two stores. */
package dev.muster.checkpoint.snapshot.internal;
