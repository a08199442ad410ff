package dev.muster.orchestration.run.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.RunEvent.GateChecked;
import dev.muster.orchestration.run.domain.RunEvent.SetupFinished;
import dev.muster.orchestration.run.domain.RunEvent.TurnFinished;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.run.domain.RunEvent.WorkspaceReady;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Optional;

/**
 * How far the workspace has come, whatever the team's mode.
 *
 * @param setUp how many setup commands have run
 * @param baselines how many gates have made their first check
 * @param unsaved what last had the chance to change files, until they have been looked at
 */
record Groundwork(
    Optional<Site> site,
    Optional<Snapshot> latest,
    int setUp,
    int baselines,
    Optional<Unsaved> unsaved) {
  static final Groundwork NONE =
      new Groundwork(Optional.empty(), Optional.empty(), 0, 0, Optional.empty());

  record Unsaved(Optional<String> member, String message) {}

  Groundwork apply(RunEvent event, RunSpec spec) {
    if (event instanceof WorkspaceReady e) {
      return new Groundwork(
          Optional.of(e.site()), Optional.of(e.site().start()), setUp, baselines, unsaved);
    }
    if (event instanceof SetupFinished) {
      return new Groundwork(site, latest, setUp + 1, baselines, byCommand("a setup command"));
    }
    if (event instanceof GateChecked e) {
      return new Groundwork(
          site, latest, setUp, baselines + (e.iteration() == 0 ? 1 : 0), byCommand("a check"));
    }
    if (event instanceof TurnFinished e) {
      return new Groundwork(site, latest, setUp, baselines, Optional.of(byMember(e.turn(), spec)));
    }
    if (event instanceof WorkSaved e) {
      return new Groundwork(site, Optional.of(e.snapshot()), setUp, baselines, Optional.empty());
    }
    return this;
  }

  boolean differsFrom(Snapshot snapshot) {
    return latest.filter(known -> !known.state().equals(snapshot.state())).isPresent();
  }

  boolean differsFromStart() {
    return site.filter(known -> differsFrom(known.start())).isPresent();
  }

  /** The command itself may hold a secret, so it stays out of the commit message. */
  private static Optional<Unsaved> byCommand(String kind) {
    return Optional.of(new Unsaved(Optional.empty(), "Keep the changes made by " + kind + "\n"));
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
