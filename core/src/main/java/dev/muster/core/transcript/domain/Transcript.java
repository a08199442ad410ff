package dev.muster.core.transcript.domain;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionState;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a chat panel draws: a pure fold over a session's stored events, and so the same live,
 * after a restart and in another process. Immutable, and equal if it is drawn the same.
 *
 * <p>Each version shares nearly all its memory with the one before. Neither an event nor {@link
 * #firstChangeSince} goes through the earlier items, so a long chat stays cheap.
 */
public final class Transcript {
  private static final Transcript EMPTY =
      new Transcript(SessionState.initial(), ItemFold.EMPTY, "", new ChunkedList<>());

  private final SessionState state;
  private final ItemFold fold;

  /** Where the conversation stands: its last turn, or empty before the first. */
  private final String mark;

  /** The items at each mark that the conversation has left, for a rewind or a redo to return to. */
  private final ChunkedList<Map.Entry<String, ItemFold>> left;

  private Transcript(
      SessionState state,
      ItemFold fold,
      String mark,
      ChunkedList<Map.Entry<String, ItemFold>> left) {
    this.state = state;
    this.fold = fold;
    this.mark = mark;
    this.left = left;
  }

  /** The transcript before a session's first event. */
  public static Transcript empty() {
    return EMPTY;
  }

  /** The transcript after one more stored event. It must be given every one, from the first. */
  public Transcript apply(SessionEvent event) {
    SessionState next = state.apply(event);
    if (event instanceof SessionEvent.Rewound e) {
      return leftFor(e.mark(), next, at(e.mark()));
    }
    ItemFold items = fold.apply(event, state.runningTurn());
    return event instanceof SessionEvent.TurnStarted e
        ? leftFor(e.turn(), next, items)
        : new Transcript(next, items, mark, left);
  }

  private Transcript leftFor(String nextMark, SessionState next, ItemFold items) {
    return new Transcript(next, items, nextMark, left.plus(Map.entry(mark, fold)));
  }

  /** As the history does, it goes by the first time that the mark was left. */
  private ItemFold at(String wanted) {
    return left.stream()
        .filter(entry -> entry.getKey().equals(wanted))
        .findFirst()
        .map(Map.Entry::getValue)
        .orElse(fold);
  }

  /**
   * The conversation, oldest first, without the turns that were rewound. Last come the notices that
   * wait to go with the next prompt.
   */
  public List<TranscriptItem> items() {
    return shown();
  }

  private ChunkedList<TranscriptItem> shown() {
    ChunkedList<TranscriptItem> items = fold.items();
    for (SessionEvent.NoticePosted waiting : state.notices()) {
      items = items.plus(new TranscriptItem.Notice("", waiting.text()));
    }
    return items;
  }

  /**
   * The index of the first item that is not as in another transcript. To bring a view of that one
   * up to date, remove its rows from this index on, and draw these items from there.
   */
  public int firstChangeSince(Transcript drawn) {
    return shown().commonPrefix(drawn.shown());
  }

  /**
   * What is drawn around the items: the title, queue, plan, settings, commands, context use and
   * running turn. Its {@link SessionState#phase} is not stored, and so is always idle.
   */
  public SessionState state() {
    return state;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Transcript that
        && state.equals(that.state)
        && items().equals(that.items());
  }

  @Override
  public int hashCode() {
    return Objects.hash(state, items());
  }

  @Override
  public String toString() {
    return "Transcript" + items();
  }
}
