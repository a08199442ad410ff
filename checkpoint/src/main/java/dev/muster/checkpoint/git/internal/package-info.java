/**
 * What a checkpoint needs to know of git: its ignore rules, what it tracks, and HEAD. It reads
 * git's files itself, so that it works the same with git not installed.
 */
package dev.muster.checkpoint.git.internal;
