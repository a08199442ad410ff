package dev.muster.harness;

import dev.muster.core.journal.spi.Journal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The journal that outlasts every host, with a copy of what has landed in it and its faults. */
final class SimulatedDisk {
  /** What becomes of one append. */
  record Fault(String name, Duration delay, boolean lands, boolean acknowledged) {}

  static final List<Fault> FAULTS =
      List.of(
          new Fault("an append fails", Duration.ZERO, false, false),
          new Fault("an append lands and is reported as failed", Duration.ZERO, true, false),
          new Fault("an append is slow", Duration.ofMillis(40), true, true),
          new Fault("an append is slow", Duration.ofSeconds(3), true, true),
          new Fault("an append is slow", Duration.ofSeconds(25), true, true),
          new Fault("an append is slow and fails", Duration.ofSeconds(1), false, false),
          new Fault("an append lands after its time limit", Duration.ofSeconds(70), true, true));

  final Journal journal;
  private final TrialLog log;
  private final Map<String, List<StoredEvent>> streams = new HashMap<>();
  private final List<Consumer<StoredEvent>> observers = new ArrayList<>();
  private Optional<Fault> prepared = Optional.empty();
  private int appendsToSpare;

  SimulatedDisk(Journal journal, TrialLog log) {
    this.journal = journal;
    this.log = log;
  }

  void observe(Consumer<StoredEvent> observer) {
    observers.add(observer);
  }

  List<StoredEvent> stream(String name) {
    return streams.getOrDefault(name, List.of());
  }

  void landed(StoredEvent event) {
    log.add("stored", event);
    streams.computeIfAbsent(event.stream(), name -> new ArrayList<>()).add(event);
    observers.forEach(observer -> observer.accept(event));
  }

  boolean hasFaultPrepared() {
    return prepared.isPresent();
  }

  void prepare(Fault fault, int appendsToSpare) {
    this.prepared = Optional.of(fault);
    this.appendsToSpare = appendsToSpare;
  }

  void heal() {
    prepared = Optional.empty();
  }

  Optional<Fault> faultForNextAppend() {
    if (prepared.isEmpty() || appendsToSpare-- > 0) {
      return Optional.empty();
    }
    Optional<Fault> fault = prepared;
    heal();
    return fault;
  }
}
