/** What was captured when, and for whom: the store's notes, and the work that adds to them. */
package dev.muster.checkpoint.timeline.internal;
