package dev.muster.orchestration.run.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.reply.internal.domain.CommitMessages;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How far the run's workspaces have come, whatever the team's mode.
 *
 * @param all the run's own, then the members' in roster order; none until they are ready
 */
record WorkspaceProgress(List<Entry> all) {
  static final WorkspaceProgress NONE = new WorkspaceProgress(List.of());

  /**
   * One workspace.
   *
   * @param owner the member that has it to itself; empty for the run's own
   * @param unsaved what last had the chance to change files, until they have been saved
   */
  record Entry(
      Optional<String> owner,
      Site site,
      Snapshot latest,
      int setupsRun,
      Optional<Unsaved> unsaved) {
    Entry(Optional<String> owner, Site site) {
      this(owner, site, site.start(), 0, Optional.empty());
    }

    Entry savedAs(Snapshot snapshot) {
      return new Entry(owner, site, snapshot, setupsRun, Optional.empty());
    }

    Entry with(Unsaved work) {
      return new Entry(owner, site, latest, setupsRun, Optional.of(work));
    }

    Entry withSetupsRun(int commands) {
      return new Entry(owner, site, latest, commands, unsaved);
    }

    Entry movedTo(String folder) {
      return new Entry(
          owner, new Site(folder, site.branch(), site.start()), latest, setupsRun, unsaved);
    }

    Entry basedOn(Snapshot base) {
      return new Entry(
          owner, new Site(site.folder(), site.branch(), base), latest, setupsRun, unsaved);
    }

    boolean differsFrom(Snapshot snapshot) {
      return !latest.state().equals(snapshot.state());
    }
  }

  /**
   * What may have changed files: a turn, or else a command.
   *
   * @param command its kind, since the command itself may hold a secret
   */
  record Unsaved(Optional<MemberTurn> turn, String command) {
    Optional<String> member() {
      return turn.map(MemberTurn::member);
    }

    /** For the commit. What a turn said before it was cut short is no report. */
    String message(String goal) {
      return turn.map(
              by ->
                  CommitMessages.of(by.outcome() == TurnOutcome.COMPLETED ? by.text() : "", goal)
                      + "\nBy "
                      + by.member()
                      + " in iteration "
                      + by.iteration()
                      + "; the turn's outcome was "
                      + by.outcome().label()
                      + ".\n")
          .orElse("Keep the changes made by " + command + "\n");
    }
  }

  Optional<Entry> own() {
    return all.stream().findFirst();
  }

  Entry of(Optional<String> owner) {
    return all.stream().filter(one -> one.owner().equals(owner)).findFirst().orElseThrow();
  }

  /** Whether the run's own workspace differs from how it began. */
  boolean hasChanged() {
    return own().filter(one -> one.differsFrom(one.site().start())).isPresent();
  }

  /** Something of each worktree that a member has to itself. */
  <T> Map<String, T> byMember(Function<Entry, T> part) {
    Map<String, T> parts = new LinkedHashMap<>();
    all.forEach(one -> one.owner().ifPresent(member -> parts.put(member, part.apply(one))));
    return Collections.unmodifiableMap(parts);
  }

  WorkspaceProgress apply(RunEvent event, RunSpec spec) {
    if (event instanceof RunEvent.WorkspaceReady e) {
      Stream<Entry> members =
          spec.isolated().stream()
              .map(name -> new Entry(Optional.of(name), requireNonNull(e.members().get(name))));
      return new WorkspaceProgress(
          Stream.concat(Stream.of(new Entry(Optional.empty(), e.site())), members).toList());
    }
    if (event instanceof RunEvent.WorkspaceRebuilt e) {
      return change(e.owner(), one -> one.withSetupsRun(0));
    }
    if (event instanceof RunEvent.WorkspaceMoved e) {
      return change(e.owner(), one -> one.movedTo(e.folder()));
    }
    if (event instanceof RunEvent.SetupEnded e) {
      // One that failed ends the run, and a follow-up tries it again.
      int passed = e.result().passed() ? 1 : 0;
      return change(
          e.owner(),
          one -> one.withSetupsRun(one.setupsRun() + passed).with(byCommand("a setup command")));
    }
    if (event instanceof RunEvent.GateEnded e && e.clean().isEmpty()) {
      return change(Optional.empty(), one -> one.with(byCommand("a check")));
    }
    if (event instanceof RunEvent.MemberTurnEnded e && !spec.sharesCheckout()) {
      return change(
          spec.owner(e.turn().member()), one -> one.with(new Unsaved(Optional.of(e.turn()), "")));
    }
    if (event instanceof RunEvent.WorkSaved e) {
      return change(e.owner(), one -> one.savedAs(e.snapshot()));
    }
    if (event instanceof RunEvent.SaveFailed e) {
      return change(e.owner(), one -> one.savedAs(one.latest()));
    }
    if (event instanceof RunEvent.WorkMerged e) {
      return change(Optional.empty(), one -> one.savedAs(e.snapshot()));
    }
    if (event instanceof RunEvent.UsersWorkMerged e) {
      return change(Optional.empty(), one -> one.savedAs(e.snapshot()).basedOn(e.base()));
    }
    if (event instanceof RunEvent.CaughtUp e) {
      return change(Optional.of(e.member()), one -> one.savedAs(e.snapshot()));
    }
    return this;
  }

  /** With the files as they were then. What setup commands have installed stays. */
  WorkspaceProgress rewoundTo(WorkspaceProgress then) {
    return new WorkspaceProgress(
        all.stream()
            .map(
                one ->
                    one.savedAs(then.of(one.owner()).latest())
                        .basedOn(then.of(one.owner()).site().start()))
            .toList());
  }

  private WorkspaceProgress change(Optional<String> owner, UnaryOperator<Entry> change) {
    Entry changed = change.apply(of(owner));
    return new WorkspaceProgress(
        all.stream().map(one -> one.owner().equals(owner) ? changed : one).toList());
  }

  private static Unsaved byCommand(String kind) {
    return new Unsaved(Optional.empty(), kind);
  }
}
