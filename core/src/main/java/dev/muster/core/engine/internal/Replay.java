package dev.muster.core.engine.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.journal.spi.Journal;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Folds a stream's events into a state, a page at a time and off the scheduler. */
public final class Replay {
  private Replay() {}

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
        .readForwards(stream, from.position(), Journal.MAX_PAGE)
        .thenComposeAsync(
            page -> {
              S state = from.state();
              for (Journal.Entry entry : page) {
                state = apply.apply(state, codec.decode(stream, entry));
              }
              Folded<S> folded = new Folded<>(state, from.position() + page.size());
              return page.size() < Journal.MAX_PAGE
                  ? completedFuture(folded)
                  : fold(engine, codec, stream, folded, apply);
            },
            engine.executor());
  }
}
