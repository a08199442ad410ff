/** The rewind machine: what a rewind would do, and how it is carried out all or nothing. */
package dev.muster.checkpoint.rewind.domain;
