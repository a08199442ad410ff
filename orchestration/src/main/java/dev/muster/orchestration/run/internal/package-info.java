/** Drives the run machine in this process. Not API. */
package dev.muster.orchestration.run.internal;
