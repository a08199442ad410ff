package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import java.util.UUID;

/** A host's word that an event is durable, as one short line that it writes to its parent. */
record Ack(String stream, long position, String type, UUID digest) {
  static Ack of(String stream, Journal.Entry entry) {
    Journal.Event event = entry.event();
    String content = event.version() + " " + event.at() + " " + event.json();
    return new Ack(
        stream, entry.position(), event.type(), UUID.nameUUIDFromBytes(content.getBytes(UTF_8)));
  }

  static Ack parse(String line) {
    String[] fields = line.split(" ", -1);
    return new Ack(fields[0], Long.parseLong(fields[1]), fields[2], UUID.fromString(fields[3]));
  }

  String line() {
    return stream + " " + position + " " + type + " " + digest;
  }
}
