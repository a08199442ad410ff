/** A scripted agent, virtual time, and contract tests for core's ports. */
package dev.muster.fakes;
