/** The run machine: every decision about a run, as a pure function. */
package dev.muster.orchestration.run.domain;
