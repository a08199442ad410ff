package dev.muster.harness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds a session's queue to what its user did to it. */
final class QueueCheck {
  private final TrialLog log;
  private final boolean teamMember;

  /** The stored queue, in order, and the text that each prompt now has. */
  private final List<String> order = new ArrayList<>();

  private final Map<String, String> texts = new HashMap<>();

  /** Those that must not start, by the user's account and not the engine's. */
  private final Set<String> held = new HashSet<>();

  /** Those that have at some time been held, and which others may so overtake. */
  private final Set<String> everHeld = new HashSet<>();

  private String lastStarted = "";
  private int releases;

  QueueCheck(TrialLog log, boolean teamMember) {
    this.teamMember = teamMember;
    this.log = log;
  }

  List<String> queued() {
    return List.copyOf(order);
  }

  String lastStarted() {
    return lastStarted;
  }

  /** The session is about to be opened by a new driver. */
  void reopening() {
    if (!teamMember) {
      held.addAll(order);
    }
  }

  /** The user presses Stop. Run the result once the engine has said that it is done. */
  Runnable stopping() {
    List<String> waiting = queued();
    int releasesSoFar = releases;
    return () -> {
      if (releases == releasesSoFar) {
        held.addAll(waiting);
      }
    };
  }

  void releasing(Collection<String> turns) {
    releases++;
    held.removeAll(turns);
  }

  void stored(StoredEvent event) {
    String turn = event.field("turn");
    switch (event.type()) {
      case "PromptQueued" -> {
        order.add(turn);
        texts.put(turn, event.field("text"));
      }
      case "PromptChanged" -> {
        require(order.contains(turn), turn + " was changed outside the queue");
        texts.put(turn, event.field("text"));
      }
      case "PromptMoved" -> {
        require(order.remove(turn), turn + " was moved outside the queue");
        order.add(Integer.parseInt(event.field("index")), turn);
      }
      case "QueueHeld" -> everHeld.addAll(order);
      case "TurnStarted" -> started(turn, event.field("text"));
      case "TurnEnded" ->
          require(
              !order.remove(turn) || teamMember || !event.field("reason").contains("shut down"),
              turn + " was lost at an exit");
      default -> {}
    }
  }

  private void started(String turn, String text) {
    require(!held.contains(turn), turn + " started while it was held");
    require(text.equals(texts.getOrDefault(turn, text)), turn + " started as '" + text + "'");
    List<String> ahead =
        order.subList(0, order.contains(turn) ? order.indexOf(turn) : order.size());
    require(everHeld.containsAll(ahead), turn + " overtook " + ahead);
    order.remove(turn);
    lastStarted = turn;
  }

  private void require(boolean holds, String otherwise) {
    log.require(holds, Invariant.QUEUE_RULES, () -> otherwise);
  }
}
