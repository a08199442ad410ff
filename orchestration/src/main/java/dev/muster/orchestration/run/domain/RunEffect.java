package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Added;
import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the {@link RunMachine} asks its driver to do. More kinds may be added. */
public sealed interface RunEffect {
  /** An effect that is answered, once, by a {@link RunInput.Answer}. No worker's assignment. */
  sealed interface Task extends RunEffect {
    /** Its id, which its answer repeats. */
    long step();
  }

  /** Make the place where the run works, and those of its {@link RunSpec#isolated} members. */
  record OpenWorkspace(long step) implements Task {}

  /**
   * End what an earlier host left running, and take up its sessions and its workspace.
   *
   * @param places none if they were never ready; whatever exists of them is then removed
   * @param members those that have had a turn, or have one in flight
   * @param rewind what is to follow, if the run is being taken over for that
   * @param answer likewise, for a run that has ended
   * @param lastTurns where the conversations go on from, if their sessions were closed
   */
  record TakeOver(
      long step,
      List<Place> places,
      List<String> members,
      Optional<RunInput.Rewind> rewind,
      @Added Optional<RunInput.UserAnswer> answer,
      @Added Optional<List<MemberTurn>> lastTurns)
      implements Task {
    public TakeOver(
        long step, List<Place> places, List<String> members, Optional<RunInput.Rewind> rewind) {
      this(step, places, members, rewind, Optional.empty(), Optional.empty());
    }

    /** A workspace, and its last save. The owner is empty for the run's own. */
    public record Place(Optional<String> owner, Site site, Snapshot latest) {}
  }

  /** Run a setup command in the owner's worktree, or with none in the run's workspace. */
  record RunSetup(long step, RunSpec.Check command, Optional<String> owner) implements Task {}

  /**
   * Run the gate at this index of {@link RunSpec#gates}.
   *
   * @param changed whether the workspace differs from how it began
   * @param budget the tokens and cost that the run has left
   * @param clean present if it is to run on a clean checkout, and not in the workspace
   */
  record CheckGate(
      long step,
      int gate,
      int iteration,
      boolean changed,
      Budget budget,
      @Added Optional<CleanCheckout> clean)
      implements Task {
    public CheckGate(long step, int gate, int iteration, boolean changed, Budget budget) {
      this(step, gate, iteration, changed, budget, Optional.empty());
    }

    /**
     * A checkout of a save, with only the run's copied files and what its setup commands make.
     *
     * @param restored the files to put back, after the setup, as they were at the start or as
     *     allowed
     * @param allowed as in {@link InspectWork}
     */
    public record CleanCheckout(
        Snapshot snapshot, List<String> restored, Map<String, String> allowed) {}
  }

  /**
   * Look at a save of the run's workspace.
   *
   * @param allowed for each file whose edits the user has allowed, the commit that holds them
   */
  record InspectWork(long step, Snapshot snapshot, Map<String, String> allowed) implements Task {}

  /**
   * Send a member a prompt. If its session has had this turn already, answer with that one's
   * result.
   *
   * @param afresh true if the member is to begin a new conversation for it
   */
  record TakeTurn(
      long step,
      String member,
      String turn,
      String prompt,
      Budget budget,
      @Added Optional<Boolean> afresh)
      implements Task {
    public TakeTurn(long step, String member, String turn, String prompt, Budget budget) {
      this(step, member, turn, prompt, budget, Optional.empty());
    }
  }

  /**
   * Commit what changed.
   *
   * @param member whose work it is; empty after a command, whose new files are by-products
   * @param owner whose worktree it is in; empty for the run's workspace
   * @param byUser true if it is the user's, and no member's or command's
   */
  record SaveWork(
      long step,
      Optional<String> member,
      Optional<String> owner,
      String message,
      @Added Optional<Boolean> byUser)
      implements Task {
    public SaveWork(long step, Optional<String> member, Optional<String> owner, String message) {
      this(step, member, owner, message, Optional.empty());
    }

    static SaveWork ofUser(long step, Optional<String> owner) {
      return new SaveWork(
          step,
          Optional.empty(),
          owner,
          "Keep the changes that the user made while the run stood still\n",
          Optional.of(true));
    }

    /** Whether new files are work, and not a command's by-products. */
    public boolean keepsNewFiles() {
      return member.isPresent() || byUser.orElse(false);
    }
  }

  /** Have the radar look at the members' worktrees. If it fails, the run goes on without it. */
  record AskRadar(long step) implements Task {}

  /** Merge each of these into the run's branch, in order, and pass over those that conflict. */
  record MergeWork(long step, List<MergeOffer> offers) implements Task {}

  /**
   * Merge the run's branch into a member's worktree.
   *
   * @param conflict an earlier one, which must first be found resolved
   * @param oneSideMeant whether a file of that conflict may be left as one side had it
   */
  record CatchUp(
      long step,
      String member,
      Snapshot landed,
      Optional<MergeConflict> conflict,
      boolean oneSideMeant)
      implements Task {}

  /**
   * Put every workspace back to a save, and every conversation to the end of a turn. It is asked
   * for again after a crash.
   *
   * @param rewind which of the run's rewinds this is, from 1
   * @param lastTurns at most one for each member; any other member starts afresh
   * @param base that of the run's change, if it has moved since
   */
  record Restore(
      long step,
      int rewind,
      Snapshot snapshot,
      Map<String, Snapshot> members,
      List<MemberTurn> lastTurns,
      @Added Optional<Snapshot> base)
      implements Task {
    public Restore(
        long step,
        int rewind,
        Snapshot snapshot,
        Map<String, Snapshot> members,
        List<MemberTurn> lastTurns) {
      this(step, rewind, snapshot, members, lastTurns, Optional.empty());
    }
  }

  /**
   * Merge the user's checkout into the run's workspace; or, given a conflict of that, finish the
   * merge if the last save resolves it.
   */
  record MergeUsersWork(long step, Optional<MergeConflict> conflict, boolean oneSideMeant)
      implements Task {}

  /**
   * Read the diff up to the latest save, cut to about this many characters.
   *
   * @param since empty for the start
   */
  record ReadDiff(long step, int limit, @Added Optional<Snapshot> since) implements Task {
    public ReadDiff(long step, int limit) {
      this(step, limit, Optional.empty());
    }
  }

  /** Read the change that a team of reviewers is to review, up to this many characters. */
  record ReadChange(long step, int limit) implements Task {}

  /** Hurry a task to its end. It is still answered. */
  record Stop(long step) implements RunEffect {}

  /**
   * Feed this input back after the delay. It takes the place of any earlier timer.
   *
   * @param orAt feed it sooner if the wall clock gets here first, as when the computer has slept
   */
  record SetTimer(Duration delay, RunInput.Tick input, Optional<Instant> orAt)
      implements RunEffect {
    public SetTimer(Duration delay, RunInput.Tick input) {
      this(delay, input, Optional.empty());
    }
  }

  /** Answer the oldest {@link RunInput.Request} that has had no answer. */
  record Reply(Optional<String> refusal) implements RunEffect {}

  /** Tell whoever asked for a pause that the run has paused. */
  record ConfirmPause() implements RunEffect {}

  /**
   * This driver cannot take the run over. Nothing was stored, and another may try. The last effect.
   */
  record GiveUp(String reason) implements RunEffect {}

  /** End the members' sessions and hand over the result. The last effect. */
  record Finish(RunResult result) implements RunEffect {}
}
