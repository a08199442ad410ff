package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;

/** A benchmark's figures with their targets, in the order in which they are added. */
final class Figures {
  private final TextTable table = new TextTable("FIGURE", "VALUE", "TARGET");
  private final ObjectNode json = JsonNodeFactory.instance.objectNode();

  Figures add(String name, double value, String target) {
    table.row(name, value, target);
    json.put(name, TextTable.round(value));
    return this;
  }

  /** Prints the table, and gives the figures for the last line. */
  ObjectNode print(PrintWriter out) {
    table.print(out);
    return json;
  }
}
