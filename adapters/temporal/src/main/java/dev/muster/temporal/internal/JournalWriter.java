package dev.muster.temporal.internal;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;

/** Copies a run's events to the journal, however often and from however many workers. */
record JournalWriter(Journal journal) implements Activities.Copying {
  static final Duration TIME_LIMIT = Duration.ofSeconds(8);

  @Override
  public String copy(String run, long position, List<Journal.Event> events) {
    String stream = RunFormat.stream(run);
    int done = 0;
    while (done < events.size()) {
      List<Journal.Event> rest = events.subList(done, events.size());
      if (BlockingJournalCalls.appendIfAt(journal, stream, position + done, rest, TIME_LIMIT)) {
        break;
      }
      List<Journal.Event> there =
          BlockingJournalCalls.await(
                  journal.readForwards(
                      stream, position + done, Math.min(Journal.MAX_PAGE, rest.size())),
                  TIME_LIMIT)
              .stream()
              .map(Journal.Entry::event)
              .toList();
      if (there.isEmpty()) {
        throw new JournalException(
            JournalException.Kind.DAMAGED, stream + " has lost events that were copied to it");
      }
      if (!WorkflowEvents.kinds(there)
          .equals(WorkflowEvents.kinds(rest.subList(0, there.size())))) {
        throw ApplicationFailure.newNonRetryableFailure(
            "something else has written to " + stream, "Diverged");
      }
      done += there.size();
    }
    return WorkflowEvents.kinds(events);
  }
}
