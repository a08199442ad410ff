/** The agent that wraps a function. Not API. */
package dev.muster.core.agent.internal;
