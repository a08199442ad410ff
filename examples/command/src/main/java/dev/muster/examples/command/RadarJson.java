package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarReport;

/** A radar's report as one line of JSON, with nothing cut. */
final class RadarJson {
  private RadarJson() {}

  static String of(RadarReport report) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    ArrayNode collisions = json.putArray("collisions");
    for (Collision collision : report.collisions()) {
      ArrayNode files =
          collisions
              .addObject()
              .put("sessionA", collision.sessionA())
              .put("sessionB", collision.sessionB())
              .put("severity", collision.severity().label())
              .putArray("files");
      for (Overlap file : collision.files()) {
        ArrayNode ranges =
            files
                .addObject()
                .put("path", file.path())
                .put("severity", file.severity().label())
                .put("kind", file.kind())
                .putArray("ranges");
        file.ranges()
            .forEach(
                range -> ranges.addObject().put("start", range.start()).put("end", range.end()));
      }
    }
    ArrayNode againstBase = json.putArray("againstBase");
    for (RadarReport.BaseClash clash : report.againstBase()) {
      clash
          .files()
          .forEach(againstBase.addObject().put("session", clash.session()).putArray("files")::add);
    }
    ArrayNode unknown = json.putArray("unknown");
    for (RadarReport.Unknown doubt : report.unknown()) {
      ObjectNode entry = unknown.addObject();
      doubt.sessions().forEach(entry.putArray("sessions")::add);
      entry.put("reason", doubt.reason());
    }
    report.landingOrder().forEach(json.putArray("landingOrder")::add);
    return Text.escape(json.toString());
  }
}
