/**
 * The wording of a team's prompts, which is in the {@code .mustache} resources of this package, and
 * the quoting of others' text in them. It knows nothing of runs.
 */
package dev.muster.orchestration.prompt.internal.domain;
