package dev.muster.core.machine.domain;

import java.util.List;

/**
 * What a machine decided. Its driver appends the events to the journal, and only once they are
 * durable performs the effects, in order.
 *
 * @param state the next state, with the events already applied
 * @param events what happened
 * @param effects what to do
 */
public record Step<S, E, F>(S state, List<E> events, List<F> effects) {
  public Step {
    events = List.copyOf(events);
    effects = List.copyOf(effects);
  }
}
