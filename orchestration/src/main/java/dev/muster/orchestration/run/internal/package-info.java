/** Drives the run machine in this process, and reads and cleans stored runs. Not API. */
package dev.muster.orchestration.run.internal;
