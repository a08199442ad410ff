/** The cycle's state, which is a fold over a run's events, and what is read from it. */
package dev.muster.orchestration.reflect.internal.domain;
