/** Teams by name: built in, the user's own and the repository's. Start at {@link Presets}. */
package dev.muster.orchestration.preset;
