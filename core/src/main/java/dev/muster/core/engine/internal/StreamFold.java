package dev.muster.core.engine.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Folds a stream's events into a state, a page at a time and off the scheduler. */
public final class StreamFold {
  /** An event of streamed text can have 64 KiB, and a page is in memory all at once. */
  public static final int PAGE = 200;

  private StreamFold() {}

  /** A state, and the position of the last event in it. */
  public record Folded<S>(S state, long position) {}

  public static <S, E> CompletableFuture<Folded<S>> fold(
      Engine engine,
      EventCodec<E> codec,
      String stream,
      Folded<S> from,
      BiFunction<S, E, S> apply) {
    return engine
        .journal()
        .readForwards(stream, from.position(), PAGE)
        .thenComposeAsync(
            page -> {
              S state = from.state();
              long position = from.position();
              for (Journal.Entry entry : page) {
                if (entry.position() != ++position) {
                  throw new JournalException(
                      JournalException.Kind.DAMAGED,
                      "entry " + position + " of " + stream + " is missing");
                }
                E event = codec.decode(stream, entry);
                try {
                  state = apply.apply(state, event);
                } catch (RuntimeException e) {
                  throw new JournalException(
                      JournalException.Kind.DAMAGED,
                      "entry " + position + " of " + stream + " is out of place: " + e.getMessage(),
                      e);
                }
              }
              Folded<S> folded = new Folded<>(state, position);
              return page.size() < PAGE
                  ? completedFuture(folded)
                  : fold(engine, codec, stream, folded, apply);
            },
            engine.executor());
  }
}
