/** Traces and metrics of runs, chats and reviews. Start at {@link Telemetry}. */
package dev.muster.opentelemetry;
