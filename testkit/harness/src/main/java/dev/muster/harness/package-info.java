/**
 * A deterministic simulator, jqwik generators and contract tests. Start at {@link
 * dev.muster.harness.Simulator}.
 */
package dev.muster.harness;
