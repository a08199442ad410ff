/** What lets another engine drive runs over several machines. Only the facade uses it. Not API. */
package dev.muster.orchestration.fleet.internal;
