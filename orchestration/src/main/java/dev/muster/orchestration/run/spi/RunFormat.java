package dev.muster.orchestration.run.spi;

import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A run's events as the journal stores them, and its inputs and tasks in the same versioned form,
 * for an engine that has to store or send them. Thread-safe, and reads no clock or file. Reading
 * throws a {@link JournalException} for what is newer, foreign or damaged.
 */
public final class RunFormat {
  private final EventCodec<RunEvent> events = new EventCodec<>(RunEvent.class);
  private final List<EventCodec<? extends RunInput>> inputs =
      List.of(
          new EventCodec<>(RunInput.class),
          new EventCodec<>(RunInput.Request.class),
          new EventCodec<>(RunInput.Answer.class));
  private final EventCodec<RunEffect.Task> tasks = new EventCodec<>(RunEffect.Task.class);

  /** Learns each type when it first meets it, so one is worth keeping. */
  public RunFormat() {}

  /** The stream that holds a run's events. */
  public static String stream(String run) {
    return "run/" + run;
  }

  /** The stream in which a tracer may note a run's trace. It is forgotten with the run. */
  public static String traceStream(String run) {
    return "run-trace/" + run;
  }

  public Journal.Event write(RunEvent event, Instant at) {
    return events.encode(event, at);
  }

  public Journal.Event write(RunInput input) {
    return timeless(input);
  }

  public Journal.Event write(RunEffect.Task task) {
    return timeless(task);
  }

  public RunEvent event(Journal.Event stored) {
    return read(events, stored);
  }

  public RunInput input(Journal.Event stored) {
    int kind = has(RunInput.Request.class, stored) ? 1 : has(RunInput.Answer.class, stored) ? 2 : 0;
    return read(inputs.get(kind), stored);
  }

  public RunEffect.Task task(Journal.Event stored) {
    return read(tasks, stored);
  }

  private Journal.Event timeless(Object value) {
    return new Journal.Event(
        value.getClass().getSimpleName(), EventCodec.VERSION, Instant.EPOCH, events.write(value));
  }

  private static boolean has(Class<?> family, Journal.Event stored) {
    return Stream.of(family.getPermittedSubclasses())
        .anyMatch(kind -> kind.getSimpleName().equals(stored.type()));
  }

  private static <T> T read(EventCodec<T> codec, Journal.Event stored) {
    return codec.decode("a run's message", new Journal.Entry(1, stored));
  }
}
