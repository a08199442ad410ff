package dev.muster.examples.benchmarks;

import dev.muster.core.journal.spi.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a small journal whole. */
final class StoredEvents {
  private StoredEvents() {}

  /** The entries of each stream, of which there may be a page at most. */
  static Map<String, List<Journal.Entry>> of(Journal journal) {
    Map<String, List<Journal.Entry>> streams = new TreeMap<>();
    for (Journal.Head head : journal.streams("", Long.MAX_VALUE, Journal.MAX_PAGE).join()) {
      List<Journal.Entry> entries = new ArrayList<>();
      while (entries.size() < head.position()) {
        entries.addAll(
            journal.readForwards(head.stream(), entries.size(), Journal.MAX_PAGE).join());
      }
      streams.put(head.stream(), entries);
    }
    return streams;
  }
}
