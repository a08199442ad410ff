/** Runs checks within their time limits. Not API. */
package dev.muster.orchestration.gate.internal;
