package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.TurnOutcome;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds one run's journal against what its hosts acknowledged, and what its agent was asked. */
final class JournalAudit {
  private final ObjectMapper json = new ObjectMapper();
  private final Set<Ack> acknowledged = new HashSet<>();
  private final Set<Ack> lost = new HashSet<>();
  private final Set<String> finishedJobs = new HashSet<>();
  private int prompts;
  private int repeated;

  /**
   * Looks at what a host left, before the next one starts.
   *
   * @param acks this host's
   * @param log the agent's, from the start of the run
   */
  void afterHost(
      List<Ack> acks, Map<String, List<Journal.Entry>> stored, List<StepTeam.Prompted> log)
      throws IOException {
    Set<Ack> present = new HashSet<>();
    Set<String> finishedTurns = new HashSet<>();
    for (Map.Entry<String, List<Journal.Entry>> stream : stored.entrySet()) {
      for (Journal.Entry entry : stream.getValue()) {
        present.add(Ack.of(stream.getKey(), entry));
        // The session's record of it, which is durable before the run's own.
        if (entry.event().type().equals("TurnEnded")) {
          JsonNode ended = json.readTree(entry.event().json());
          if (ended.required("outcome").asText().equals(TurnOutcome.COMPLETED.name())) {
            finishedTurns.add(ended.required("turn").asText());
          }
        }
      }
    }
    acknowledged.addAll(acks);
    acknowledged.stream().filter(ack -> !present.contains(ack)).forEach(lost::add);
    for (StepTeam.Prompted prompted : log.subList(prompts, log.size())) {
      if (finishedJobs.contains(prompted.job())) {
        repeated++;
      } else if (finishedTurns.contains(prompted.turn())) {
        finishedJobs.add(prompted.job());
      }
    }
    prompts = log.size();
  }

  int acknowledged() {
    return acknowledged.size();
  }

  /** Acknowledged events that were later missing or different. */
  int lost() {
    return lost.size();
  }

  /** Prompts for a job whose turn had durably finished. */
  int repeated() {
    return repeated;
  }

  int finished() {
    return finishedJobs.size();
  }

  /** Prompts whose turn a kill cut short. */
  int interrupted() {
    return prompts - finished() - repeated;
  }
}
