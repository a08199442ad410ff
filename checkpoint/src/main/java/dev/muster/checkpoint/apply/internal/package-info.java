/** What checkpoints are given to apply a change to a checkout, and its commit. Not API. */
package dev.muster.checkpoint.apply.internal;
