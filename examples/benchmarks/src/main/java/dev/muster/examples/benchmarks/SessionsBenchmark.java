package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;

/** What sessions on SQLite cost: threads, heap, the time of a durable turn, and of reopening. */
record SessionsBenchmark(Size size) implements Benchmark {
  /**
   * How much to measure.
   *
   * @param turnsEach what each busy session takes in a round
   * @param history the turns in the shorter of the two histories
   */
  record Size(int live, int busy, int turnsEach, int history, int rounds) {
    static final Size FULL = new Size(10_000, 100, 50, 200, 7);
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws InterruptedException, SQLException {
    SessionCost footprint = SessionCost.measure(scratch.resolve("live.db"), size.live());
    Throughput turns = Throughput.measure(scratch, size.busy(), size.turnsEach(), size.rounds());
    ReopenTimes reopening = ReopenTimes.measure(scratch, size.history(), 3 * size.rounds());

    TextTable samples = new TextTable("MEASURED", "MEDIAN", "RANGE");
    row(samples, "turns a second, " + size.busy() + " busy sessions", turns.ours());
    row(samples, "turns a second, plain JDBC with no index", turns.noIndex().rate());
    row(samples, "ours over that, in each round", turns.noIndex().ratio());
    row(samples, "turns a second, plain JDBC with an index", turns.indexed().rate());
    row(samples, "ours over that, in each round", turns.indexed().ratio());
    row(samples, "ms to reopen, " + size.history() + " turns", reopening.shorter());
    row(samples, "ms to reopen, " + 10 * size.history() + " turns", reopening.longer());
    samples.print(out);
    new TextTable("FIGURE", "VALUE", "TARGET")
        .row("sessions", size.live())
        .row("threads", footprint.threads(), "at most 16")
        .row("heapKbPerSession", footprint.heapKbPerSession(), "at most 16")
        .row("durableTurnsVsSqlite", turns.noIndex().ratio().median(), "at least 2")
        .row("durableTurnsVsIndexed", turns.indexed().ratio().median())
        .row("reopenGrowth", reopening.growth(), "at most 2")
        .print(out);
    return JsonNodeFactory.instance
        .objectNode()
        .put("sessions", size.live())
        .put("threads", footprint.threads())
        .put("heapKbPerSession", TextTable.round(footprint.heapKbPerSession()))
        .put("durableTurnsVsSqlite", TextTable.round(turns.noIndex().ratio().median()))
        .put("durableTurnsVsIndexed", TextTable.round(turns.indexed().ratio().median()))
        .put("reopenGrowth", TextTable.round(reopening.growth()));
  }

  private static void row(TextTable table, String what, Samples samples) {
    table.row(what, samples.median(), samples.range());
  }
}
