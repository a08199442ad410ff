/** What a snapshot of a folder is made of. */
package dev.muster.checkpoint.snapshot.domain;
