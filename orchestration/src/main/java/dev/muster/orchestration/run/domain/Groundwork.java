package dev.muster.orchestration.run.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How far the run's workspaces have come, whatever the team's mode.
 *
 * @param places by owner; first the run's own, which has none; none until they are ready
 * @param baselines how many gates have made their first check
 */
record Groundwork(Map<Optional<String>, Place> places, int baselines) {
  static final Groundwork NONE = new Groundwork(Map.of(), 0);

  /**
   * One workspace.
   *
   * @param setUp how many setup commands have run
   * @param unsaved what last had the chance to change files, until they have been looked at
   */
  record Place(Site site, Snapshot latest, int setUp, Optional<Unsaved> unsaved) {
    static Place of(Site site) {
      return new Place(site, site.start(), 0, Optional.empty());
    }

    Place at(Snapshot snapshot) {
      return new Place(site, snapshot, setUp, Optional.empty());
    }

    Place touched(Unsaved by) {
      return new Place(site, latest, setUp, Optional.of(by));
    }

    Place setUp(int commands) {
      return new Place(site, latest, commands, unsaved);
    }

    Place in(String folder) {
      return new Place(new Site(folder, site.branch(), site.start()), latest, setUp, unsaved);
    }

    boolean differsFrom(Snapshot snapshot) {
      return !latest.state().equals(snapshot.state());
    }
  }

  record Unsaved(Optional<String> member, String message) {}

  Optional<Place> own() {
    return Optional.ofNullable(places.get(Optional.<String>empty()));
  }

  Place of(Optional<String> owner) {
    return requireNonNull(places.get(owner));
  }

  /** Whether the run's own workspace differs from how it began. */
  boolean hasChanged() {
    return own().filter(place -> place.differsFrom(place.site().start())).isPresent();
  }

  /** Something of each worktree that a member has to itself. */
  <T> Map<String, T> byMember(Function<Place, T> part) {
    Map<String, T> parts = new LinkedHashMap<>();
    places.forEach(
        (owner, place) -> owner.ifPresent(member -> parts.put(member, part.apply(place))));
    return Collections.unmodifiableMap(parts);
  }

  Groundwork apply(RunEvent event, RunSpec spec) {
    if (event instanceof RunEvent.WorkspaceReady e) {
      Map<Optional<String>, Place> all = new LinkedHashMap<>();
      all.put(Optional.empty(), Place.of(e.site()));
      spec.isolated()
          .forEach(
              member ->
                  all.put(Optional.of(member), Place.of(requireNonNull(e.members().get(member)))));
      return new Groundwork(Collections.unmodifiableMap(all), baselines);
    }
    if (event instanceof RunEvent.WorkspaceRebuilt e) {
      return change(e.owner(), place -> place.setUp(0));
    }
    if (event instanceof RunEvent.WorkspaceMoved e) {
      return change(e.owner(), place -> place.in(e.folder()));
    }
    if (event instanceof RunEvent.SetupEnded e) {
      return change(
          e.owner(), place -> place.setUp(place.setUp() + 1).touched(byCommand("a setup command")));
    }
    if (event instanceof RunEvent.GateEnded e) {
      return new Groundwork(
              places, baselines + (e.iteration() == 0 && e.usageLimit().isEmpty() ? 1 : 0))
          .change(Optional.empty(), place -> place.touched(byCommand("a check")));
    }
    if (event instanceof RunEvent.MemberTurnEnded e && !spec.sharesCheckout()) {
      return change(
          spec.owner(e.turn().member()), place -> place.touched(byMember(e.turn(), spec)));
    }
    if (event instanceof RunEvent.WorkSaved e) {
      return change(e.owner(), place -> place.at(e.snapshot()));
    }
    if (event instanceof RunEvent.SaveFailed e) {
      return change(e.owner(), place -> place.at(place.latest()));
    }
    if (event instanceof RunEvent.WorkMerged e) {
      return change(Optional.empty(), place -> place.at(e.snapshot()));
    }
    if (event instanceof RunEvent.CaughtUp e) {
      return change(Optional.of(e.member()), place -> place.at(e.snapshot()));
    }
    return this;
  }

  /** With the files as they were then. What setup commands have installed stays. */
  Groundwork rewoundTo(Groundwork then) {
    Groundwork rewound = this;
    for (Optional<String> owner : places.keySet()) {
      rewound = rewound.change(owner, place -> place.at(then.of(owner).latest()));
    }
    return rewound;
  }

  private Groundwork change(Optional<String> owner, UnaryOperator<Place> change) {
    return new Groundwork(Immutable.with(places, owner, change.apply(of(owner))), baselines);
  }

  /** The command itself may hold a secret, so it stays out of the commit message. */
  private static Unsaved byCommand(String kind) {
    return new Unsaved(Optional.empty(), "Keep the changes made by " + kind + "\n");
  }

  private static Unsaved byMember(MemberTurn turn, RunSpec spec) {
    String message =
        Excerpts.line(spec.goal(), 72)
            + "\n\nBy "
            + turn.member()
            + " in iteration "
            + turn.iteration()
            + "; the turn's outcome was "
            + turn.outcome().label()
            + ".\n";
    return new Unsaved(Optional.of(turn.member()), message);
  }
}
