package dev.muster.core.session.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The turns of a session's stream. Each follows the one that the conversation stood at when it
 * began, so rewinds make a tree of them. It is filled once, and only read after that.
 */
final class TurnTree implements Conversations.Outline {
  private static final Set<String> RELEVANT_TYPES =
      Set.of("SessionOpened", "TurnStarted", "TurnEnded", "Rewound");

  private final String session;
  private final Map<String, String> parents = new HashMap<>();

  /** For each mark that the conversation has left, the position of its last event. */
  private final Map<String, Long> lastPositions = new HashMap<>();

  private final Set<String> rewinds = new HashSet<>();
  private final Set<String> inHistory = new HashSet<>();
  private Optional<Path> folder = Optional.empty();
  private Optional<String> latestTurn = Optional.empty();
  private String mark = Conversations.START;
  private long position;
  private boolean busy;
  private boolean hasGaps;

  private TurnTree(String session) {
    this.session = session;
  }

  static CompletableFuture<TurnTree> read(
      Engine engine, EventCodec<SessionEvent> codec, String session) {
    return new TurnTree(session).readRest(engine, codec);
  }

  private CompletableFuture<TurnTree> readRest(Engine engine, EventCodec<SessionEvent> codec) {
    String stream = SessionStore.PREFIX + session;
    return Futures.<List<Journal.Entry>>guard(
            () -> engine.journal().readForwards(stream, position, StreamFold.PAGE))
        .thenComposeAsync(
            page -> {
              for (Journal.Entry entry : page) {
                hasGaps |= entry.position() != position + 1;
                position = entry.position();
                if (RELEVANT_TYPES.contains(entry.event().type())) {
                  add(codec.decode(stream, entry));
                }
              }
              if (page.size() == StreamFold.PAGE) {
                return readRest(engine, codec);
              }
              String turn = mark;
              while (turn != null && inHistory.add(turn)) {
                turn = parents.get(turn);
              }
              return completedFuture(this);
            },
            engine.executor());
  }

  private void add(SessionEvent event) {
    if (event instanceof SessionEvent.SessionOpened e) {
      folder = Optional.of(Path.of(e.folder()));
    } else if (event instanceof SessionEvent.TurnStarted e) {
      parents.put(e.turn(), mark);
      moveTo(e.turn());
      lastPositions.remove(e.turn());
      latestTurn = Optional.of(e.turn());
      busy = true;
    } else if (event instanceof SessionEvent.TurnEnded e) {
      busy &= !latestTurn.equals(Optional.of(e.turn()));
    } else if (event instanceof SessionEvent.Rewound e) {
      rewinds.add(e.id());
      moveTo(e.mark());
    }
  }

  private void moveTo(String next) {
    lastPositions.putIfAbsent(mark, position - 1);
    mark = next;
  }

  /** The position at which the history was what it is at a mark. */
  long position(String at) {
    return lastPositions.getOrDefault(at, position);
  }

  Optional<String> latestTurn() {
    return latestTurn;
  }

  @Override
  public Optional<Path> folder() {
    return folder;
  }

  @Override
  public String mark() {
    return mark;
  }

  @Override
  public Optional<String> markBefore(String turn) {
    return Optional.ofNullable(parents.get(turn));
  }

  @Override
  public boolean isTakenBack(String at) {
    return !hasGaps && parents.containsKey(at) && !inHistory.contains(at);
  }

  @Override
  public boolean hasRewind(String id) {
    return rewinds.contains(id);
  }

  @Override
  public boolean isBusy() {
    return busy;
  }

  @Override
  public Optional<String> obstacle(String at) {
    if (position == 0) {
      return Optional.of("the journal has no session '" + Excerpts.line(session, 120) + "'");
    }
    if (hasGaps) {
      return Optional.of("the journal has dropped some of the session's messages");
    }
    return at.equals(Conversations.START) || parents.containsKey(at)
        ? Optional.empty()
        : Optional.of("the journal does not have the turn '" + Excerpts.line(at, 80) + "'");
  }
}
