/** The rule for secrets that each folder's checkpoints follow. */
package dev.muster.checkpoint.secret.internal;
