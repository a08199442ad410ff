package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.NoticePosted;
import dev.muster.core.session.domain.SessionEvent.PromptQueued;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What waits to go to the agent.
 *
 * @param held the turns of those prompts that wait for the user
 * @param notices those that go with the next prompt
 * @param begun the latest turns to have started, which a host may still show as queued
 */
record PromptQueue(
    List<PromptQueued> prompts, List<String> held, List<NoticePosted> notices, List<String> begun) {
  static final PromptQueue NONE = new PromptQueue(List.of(), List.of(), List.of(), List.of());
  private static final int REMEMBERED = 100;

  boolean has(String turn) {
    return prompts.stream().anyMatch(queued -> queued.turn().equals(turn));
  }

  /** The prompts that start by themselves, in order. */
  List<PromptQueued> due() {
    return Immutable.without(prompts, queued -> held.contains(queued.turn()));
  }

  PromptQueue apply(SessionEvent event) {
    if (event instanceof PromptQueued e) {
      return new PromptQueue(Immutable.plus(prompts, e), held, notices, begun);
    } else if (event instanceof SessionEvent.TurnStarted e) {
      PromptQueue rest = without(e.turn());
      return new PromptQueue(
          rest.prompts,
          rest.held,
          notices,
          Immutable.last(Immutable.plus(begun, e.turn()), REMEMBERED));
    } else if (event instanceof SessionEvent.TurnEnded e) {
      return without(e.turn());
    } else if (event instanceof SessionEvent.PromptChanged e) {
      List<PromptQueued> changed =
          prompts.stream()
              .map(
                  old ->
                      old.turn().equals(e.turn())
                          ? new PromptQueued(e.turn(), e.prompt(), old.budget())
                          : old)
              .toList();
      return new PromptQueue(changed, held, notices, begun);
    } else if (event instanceof SessionEvent.PromptMoved e) {
      List<PromptQueued> moved = new ArrayList<>(without(e.turn()).prompts());
      moved.addAll(e.index(), Immutable.without(prompts, other -> !other.turn().equals(e.turn())));
      return new PromptQueue(List.copyOf(moved), held, notices, begun);
    } else if (event instanceof SessionEvent.QueueHeld e) {
      return new PromptQueue(
          prompts, Stream.concat(held.stream(), e.turns().stream()).toList(), notices, begun);
    } else if (event instanceof SessionEvent.QueueReleased e) {
      return new PromptQueue(prompts, Immutable.without(held, e.turns()::contains), notices, begun);
    } else if (event instanceof NoticePosted e) {
      return new PromptQueue(prompts, held, Immutable.plus(noticesBut(e.key()), e), begun);
    } else if (event instanceof SessionEvent.NoticeWithdrawn e) {
      return new PromptQueue(prompts, held, noticesBut(e.key()), begun);
    }
    return event instanceof SessionEvent.NoticeTold e
        ? new PromptQueue(prompts, held, noticesBut(e.key()), begun)
        : this;
  }

  List<NoticePosted> noticesBut(String key) {
    return Immutable.without(notices, notice -> notice.key().equals(key));
  }

  private PromptQueue without(String turn) {
    return new PromptQueue(
        Immutable.without(prompts, queued -> queued.turn().equals(turn)),
        Immutable.without(held, turn::equals),
        notices,
        begun);
  }
}
