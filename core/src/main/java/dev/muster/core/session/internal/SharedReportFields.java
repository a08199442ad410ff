package dev.muster.core.session.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.SessionReport;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts that every report has. */
public final class SharedReportFields {
  private static final int DETAIL_LIMIT = 4000;

  private SharedReportFields() {}

  public static Map<String, String> versions() {
    Map<String, String> versions = new LinkedHashMap<>();
    versions.put("muster", ownVersion());
    versions.put("journalFormat", Integer.toString(EventCodec.VERSION));
    versions.put("java", Runtime.version().toString());
    versions.put(
        "os",
        Stream.of("os.name", "os.version", "os.arch")
            .map(name -> System.getProperty(name, "?"))
            .collect(joining(" ")));
    return Collections.unmodifiableMap(versions);
  }

  private static String ownVersion() {
    try (InputStream in = SharedReportFields.class.getResourceAsStream("version.txt")) {
      return in == null ? "unknown" : new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      return "unknown";
    }
  }

  /**
   * A stream's last events, oldest first.
   *
   * @param safeDetail says what it can of an event with no word from a user, an agent or a command
   */
  public static <E> CompletableFuture<List<SessionReport.Moment>> lastEvents(
      Engine engine,
      EventCodec<E> codec,
      String stream,
      boolean withText,
      Function<E, String> safeDetail) {
    return engine
        .journal()
        .readBackwards(stream, Long.MAX_VALUE, SessionReport.LAST_EVENTS)
        .thenApplyAsync(
            entries ->
                entries.stream()
                    .sorted(Comparator.comparingLong(Journal.Entry::position))
                    .map(
                        entry ->
                            new SessionReport.Moment(
                                entry.position(),
                                entry.event().at(),
                                entry.event().type(),
                                withText
                                    ? Excerpts.ends(entry.event().json(), DETAIL_LIMIT)
                                    : safeDetail.apply(codec.decode(stream, entry))))
                    .toList(),
            engine.executor());
  }

  /** An outcome, with its reason if that is in our own words, less any calls' titles after it. */
  public static String outcome(TurnOutcome outcome, String reason) {
    boolean ours =
        switch (outcome) {
          case STALLED, LOOPING, ABORTED, TRUNCATED, INTERRUPTED -> true;
          case COMPLETED, REFUSED, FAILED -> false;
        };
    return outcome.label() + (ours ? ": " + reason.split(": '", 2)[0] : "");
  }
}
