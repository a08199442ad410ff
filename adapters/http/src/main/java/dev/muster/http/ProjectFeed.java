package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.convergence.Radar;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * Keeps a project's stream up to date. The journal tells nobody of a run that another process has
 * begun, so the runs are listed again and again, for as long as a client listens. One listing runs
 * at a time, whatever the number of clients, and no method blocks.
 */
final class ProjectFeed {
  private static final Duration POLL = Duration.ofMillis(500);

  /** Listing many runs takes a tenth of the time at most. */
  private static final int REST_FACTOR = 9;

  /** A listing that waited out an outage says nothing of the cost of the next. */
  private static final Duration LONGEST_REST = Duration.ofSeconds(10);

  private final ServedProject project;
  private final Radar radar;
  private final Transport transport;
  private final Subjects subjects = new Subjects();
  private final Runnable unwatchDesk;

  /** Guards the three fields below. */
  private final Object turns = new Object();

  private boolean listing;
  private boolean listAgain;
  private Runnable stopPoll = () -> {};

  ProjectFeed(ServedProject project, Radar radar, Transport transport) {
    this.project = project;
    this.radar = radar;
    this.transport = transport;
    unwatchDesk = project.desk().watch(this::showPermissions);
    radar.subscribe(Runnable::run, event -> showCollisions());
  }

  /** A client begins with what is so now, so it gets the runs once they have been listed anew. */
  EventStream.Source follow() {
    subjects.forget("runs");
    showPermissions();
    showCollisions();
    EventStream.Source source = subjects.follow();
    listRuns();
    return source;
  }

  /** Now, or after the listing that is under way; and not at all if nobody listens. */
  void listRuns() {
    synchronized (turns) {
      listAgain = listing;
      if (listing || !subjects.isFollowed()) {
        return;
      }
      listing = true;
      stopPoll.run();
    }
    long began = System.nanoTime();
    transport
        .workers()
        .submit(() -> RunJson.page(project.muster(), 0, RunRoutes.USUAL_PAGE))
        .thenAccept(runs -> show("runs", runs))
        .exceptionally(
            failure -> {
              subjects.set("runs", Frames.notice("problem", Problem.of(failure).detail()));
              return null;
            })
        .thenRun(() -> listed(Duration.ofNanos(System.nanoTime() - began)));
  }

  private void listed(Duration took) {
    Duration rest = POLL.plus(took.multipliedBy(REST_FACTOR));
    synchronized (turns) {
      listing = false;
      stopPoll =
          transport.later(
              listAgain ? Duration.ZERO : Collections.min(List.of(rest, LONGEST_REST)),
              this::listRuns);
    }
  }

  // Each of these reads and shows under a lock, so that an older state never follows a newer one.

  private synchronized void showPermissions() {
    show("permissions", project.desk().json());
  }

  private synchronized void showCollisions() {
    show("collisions", JsonDocuments.collisionTree(radar.report()));
  }

  private void show(String subject, JsonNode state) {
    subjects.set(subject, Frames.event("event: " + subject, WireJson.bytes(state)));
  }

  void close() {
    unwatchDesk.run();
  }
}
