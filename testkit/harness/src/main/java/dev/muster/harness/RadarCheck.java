package dev.muster.harness;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Checks that each clash is stored once, and that each of its sides is nudged once. */
final class RadarCheck {
  private final TrialLog log;
  private final RadarWorktrees worktrees;
  private final Set<String> recorded = new HashSet<>();
  private final Map<List<String>, String> open = new HashMap<>();

  /** A nudge's id, by its session and a file. */
  private final Map<List<String>, String> raised = new HashMap<>();

  private final Map<String, StoredEvent> ended = new HashMap<>();
  private final Set<String> accepted = new HashSet<>();

  /** The turn in which the agent is known to have got a nudge, by the nudge's id. */
  private final Map<String, String> heardIn = new HashMap<>();

  RadarCheck(TrialLog log, RadarWorktrees worktrees) {
    this.log = log;
    this.worktrees = worktrees;
  }

  void stored(StoredEvent event) {
    switch (event.type()) {
      case "CollisionFound", "CollisionChanged" -> found(event);
      case "CollisionResolved" -> {
        String file = open.remove(pair(event));
        require(
            file != null && !worktrees.clashes().containsValue(file), () -> event + " is not so");
      }
      case "NudgeRaised" -> {
        for (String file : RadarWorktrees.filesIn(event.json())) {
          require(
              recorded.contains(file)
                  && raised.put(List.of(event.field("session"), file), event.field("id")) == null,
              () ->
                  event.field("session")
                      + " is nudged about "
                      + file
                      + " twice, or before it is stored");
        }
      }
      case "NudgeDelivered", "NudgeWithdrawn", "NudgeAbandoned" -> {
        String id = event.field("id");
        require(ended.put(id, event) == null, () -> id + " ended twice");
        require(
            !event.is(RadarEvent.NudgeDelivered.class)
                || accepted.contains(id)
                || heardIn.containsKey(id),
            () -> id + " counts as delivered, and never arrived");
      }
      case "TextStreamed", "ReasoningStreamed", "ToolStarted", "PermissionDenied" ->
          heard(event.field("turn"));
      case "NoticePosted" -> accepted.add(event.field("key").replaceFirst("^nudge-", ""));
      case "NoticeTold" -> {
        if (event.field("key").isEmpty()) {
          toldInTurn();
        }
      }
      case "TurnEnded" -> {
        if (!Set.of("FAILED", "INTERRUPTED").contains(event.field("outcome"))) {
          heard(event.field("turn"));
        }
      }
      default -> {}
    }
  }

  private void found(StoredEvent event) {
    String file = event.field("path");
    require(recorded.add(file), () -> file + " is stored twice");
    require(
        (open.put(pair(event), file) == null) == event.is(RadarEvent.CollisionFound.class),
        () -> event.type() + " is out of place for " + pair(event));
  }

  /** Such a notice has no id, but a session has one nudge under way at a time. */
  private void toldInTurn() {
    raised.forEach(
        (about, id) -> {
          if (about.get(0).equals(RadarSimulation.LIVE) && !ended.containsKey(id)) {
            accepted.add(id);
          }
        });
  }

  private void heard(String turn) {
    String[] parts = turn.split("-", -1);
    if (parts[0].equals("nudge")) {
      String first = heardIn.computeIfAbsent(parts[1], id -> turn);
      require(
          first.equals(turn), () -> "the agent got one nudge in both " + first + " and " + turn);
    }
  }

  /** The host is given a nudge. */
  void offered(Nudge nudge, boolean accepts) {
    log.require(
        raised.containsValue(nudge.id()),
        Invariant.DURABLE_FIRST,
        () -> nudge.id() + " was delivered before it was stored");
    require(!ended.containsKey(nudge.id()), () -> nudge.id() + " was delivered after it had ended");
    if (accepts) {
      accepted.add(nudge.id());
    }
  }

  /** Whether just the clashes that stand are stored, and each side's nudge has run its course. */
  boolean isSettled() {
    return open.equals(worktrees.clashes())
        && open.entrySet().stream()
            .allMatch(
                clash ->
                    clash.getKey().stream()
                        .allMatch(session -> wasTold(session, clash.getValue())));
  }

  private boolean wasTold(String session, String file) {
    return Optional.ofNullable(raised.get(List.of(session, file)))
        .map(ended::get)
        .filter(end -> !end.is(RadarEvent.NudgeWithdrawn.class))
        .isPresent();
  }

  private static List<String> pair(StoredEvent event) {
    return List.of(event.field("sessionA"), event.field("sessionB"));
  }

  private void require(boolean holds, Supplier<String> detail) {
    log.require(holds, Invariant.RADAR_RULES, detail);
  }
}
