package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the workers that files name into a list that a team will accept. Not thread-safe. */
public final class WorkerList {
  public static final int MOST_WORKERS = 50;

  private final Map<String, Member> workers = new LinkedHashMap<>();

  /** Throws {@link IllegalArgumentException}, with the reason, if its name is taken. */
  public void add(Member worker) {
    if (workers.putIfAbsent(Names.key(worker.name()), worker) != null) {
      throw new IllegalArgumentException(
          "a second member is named '" + worker.name() + "'; the first one stays");
    }
  }

  public boolean has(String name) {
    return workers.containsKey(Names.key(name));
  }

  public boolean isEmpty() {
    return workers.isEmpty();
  }

  public boolean isFull() {
    return workers.size() >= MOST_WORKERS;
  }

  /** What to report when there is no room for this one. */
  public static String noRoomFor(String first) {
    return "a team has at most "
        + MOST_WORKERS
        + " workers; '"
        + first
        + "' and those after it are left out";
  }

  /** A team of these workers. One of them may well be called orchestrator, so ours gives way. */
  public Team.Builder team(String name, Team.Mode mode) {
    String leader = "orchestrator";
    for (int n = 2; workers.containsKey(leader); n++) {
      leader = "orchestrator-" + n;
    }
    Member lead = Member.of(leader, "");
    Team.Builder team =
        Team.builder(name)
            .mode(mode)
            .orchestrator(mode == Team.Mode.ORCHESTRATOR ? lead : lead.withoutTools());
    workers.values().forEach(team::worker);
    return team;
  }
}
