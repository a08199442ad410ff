package dev.muster.checkpoint.rewind.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindEffect.AskIfMoved;
import dev.muster.checkpoint.rewind.domain.RewindEffect.AskIfWritten;
import dev.muster.checkpoint.rewind.domain.RewindEffect.MoveConversation;
import dev.muster.checkpoint.rewind.domain.RewindEffect.Sync;
import dev.muster.checkpoint.rewind.domain.RewindEffect.Unwrite;
import dev.muster.checkpoint.rewind.domain.RewindEffect.Write;
import dev.muster.checkpoint.rewind.domain.RewindEvent.Ended;
import dev.muster.checkpoint.rewind.domain.RewindEvent.Started;
import dev.muster.checkpoint.rewind.domain.RewindInput.Failed;
import dev.muster.checkpoint.rewind.domain.RewindInput.GoAhead;
import dev.muster.checkpoint.rewind.domain.RewindInput.NotDone;
import dev.muster.checkpoint.rewind.domain.RewindInput.Restart;
import dev.muster.checkpoint.rewind.domain.RewindInput.StoreFailed;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A rewind of two files, as transcripts of what is stored and done. */
class RewindMachineTest {
  private static final RewindInput DONE = new RewindInput.Done();
  private static final RewindPlan.Move MOVE = new RewindPlan.Move("chat", "9", "4");

  private final InMemoryFolder tree = new InMemoryFolder().agent("a", "1").agent("b", "2");
  private final PathChange first = new PathChange("b", tree.file("2"), PathContent.ABSENT);
  private final PathChange second = new PathChange("a", tree.file("1"), PathContent.ABSENT);
  private final List<PathChange> steps = List.of(first, second);
  private final RewindPlan code = tree.plan();
  private final RewindPlan both = tree.plan(InMemoryFolder.ALL, Optional.of(MOVE));
  private RewindState state;

  @Test
  void stepsAreRecordedThenWrittenAndSyncedBeforeTheConversationMoves() {
    assertThat(begin(both))
        .containsExactly(new Started(steps, Optional.of(MOVE)), new Write(first));
    assertThat(give(DONE, DONE, DONE, DONE))
        .containsExactly(
            new Write(second),
            new Sync(),
            new MoveConversation(MOVE),
            new Ended(true),
            "APPLIED, saved as r1: ");
  }

  @Test
  void withNoConversationItEndsOnceTheFilesAreDurable() {
    begin(code);
    assertThat(give(DONE, DONE, DONE))
        .endsWith(new Sync(), new Ended(true), "APPLIED, saved as r1: ");
  }

  @Test
  void aFailedWriteIsUndoneWithThoseBeforeItLastFirst() {
    begin(both, DONE);
    assertThat(give(new Failed("disk full"), DONE, DONE, DONE))
        .containsExactly(
            new Unwrite(second),
            new Unwrite(first),
            new Sync(),
            new Ended(false),
            "FAILED, saved as r1: disk full");
  }

  @Test
  void aConversationThatRefusesToMoveTakesTheFilesBack() {
    begin(both, DONE, DONE, DONE);
    assertThat(give(new NotDone("a turn runs"), DONE, DONE, DONE))
        .startsWith(new Unwrite(second))
        .endsWith(new Ended(false), "FAILED, saved as r1: a turn runs");
  }

  @Test
  void aMoveInDoubtIsSettledByTheJournalAndKeepsItsFirstReason() {
    begin(both, DONE, DONE, DONE);
    assertThat(give(new Failed("timed out"))).containsExactly(new AskIfMoved(MOVE));
    RewindState asking = state;
    assertThat(give(DONE)).containsExactly(new Ended(true), "APPLIED, saved as r1: ");

    state = asking;
    assertThat(give(new NotDone("no"), DONE, DONE, DONE))
        .endsWith("FAILED, saved as r1: timed out");
  }

  @Test
  void anUndoingThatFailsStaysUnendedAndGivesBothReasons() {
    begin(code, new Failed("disk full"));
    assertThat(give(new Failed("read-only")))
        .containsExactly("UNFINISHED, saved as r1: disk full; then read-only");
  }

  @Test
  void afterACrashEveryStepIsUndoneUnlessAllWereWritten() {
    state = RewindState.found("r1", InMemoryFolder.ALL, new Started(steps, Optional.empty()));
    assertThat(give(new Restart(), new NotDone("no"), DONE, DONE, DONE))
        .containsExactly(
            new AskIfWritten(steps),
            new Unwrite(second),
            new Unwrite(first),
            new Sync(),
            new Ended(false),
            "FAILED, saved as r1: its host stopped before it was finished");
  }

  @Test
  void nothingIsWrittenIfTheStepsCannotBeRecorded() {
    state = RewindState.planned("r1", code);
    assertThat(give(new StoreFailed("full"))).containsExactly("FAILED: full");
  }

  @Test
  void anEndThatCannotBeRecordedUndoesTheFilesOnlyBeforeThePointOfNoReturn() {
    begin(code, DONE, DONE);
    assertThat(give(new StoreFailed("full"), DONE, DONE, new StoreFailed("still full")))
        .containsExactly(
            new Unwrite(second), new Unwrite(first), new Sync(), "FAILED, saved as r1: full");

    begin(both, DONE, DONE, DONE);
    assertThat(give(new StoreFailed("full"))).containsExactly("APPLIED, saved as r1: ");
  }

  @Test
  void aPlanThatDiffersFromItsPreviewIsStale() {
    InMemoryFolder doubtful = new InMemoryFolder().agent("a", "1");
    RewindPlan conflicting = doubtful.by(Edit.Origin.UNKNOWN, "b", doubtful.file("2")).plan();
    RewindPlan refused = RewindMachine.refuse(InMemoryFolder.ALL, "busy");
    for (RewindPlan shown : List.of(both, new InMemoryFolder().plan(), conflicting, refused)) {
      state = RewindState.planned("r1", code);
      assertThat(give(new GoAhead(shown, true))).singleElement().asString().startsWith("STALE");
    }
  }

  @Test
  void aRefusalSaysWhy() {
    assertThat(begin(RewindMachine.refuse(InMemoryFolder.ALL, "busy")))
        .containsExactly("REFUSED: busy");
  }

  @Test
  void onlyForcePassesAConflict() {
    RewindPlan plan = tree.user("a", "mine").plan();
    assertThat(begin(plan)).containsExactly("CONFLICT: later changes would be overwritten");

    state = RewindState.planned("r1", plan);
    assertThat(give(new GoAhead(plan, true))).endsWith(new Write(first));
  }

  @Test
  void aRewindOfNothingIsNotRecordedButARedoOfNothingIs() {
    assertThat(begin(new InMemoryFolder().plan())).containsExactly("APPLIED: ");

    var redo = new RewindPlan.Target("r0", "/work", RewindScope.CODE, Optional.empty(), true);
    assertThat(begin(new InMemoryFolder().plan(redo, Optional.empty())))
        .containsExactly(new Started(List.of(), Optional.empty()), new Sync());
  }

  @Test
  void anInputOutOfPlaceChangesNothing() {
    state = RewindState.planned("r1", code);
    assertThat(give(DONE, new Restart(), new NotDone("no"), new Failed("late"))).isEmpty();
    begin(code);
    RewindState writing = state;
    assertThat(give(new GoAhead(code, true), new NotDone("no"), new StoreFailed("late"))).isEmpty();
    assertThat(state).isEqualTo(writing);
  }

  private List<Object> begin(RewindPlan plan, RewindInput... more) {
    state = RewindState.planned("r1", plan);
    List<Object> transcript = give(new GoAhead(plan, false));
    transcript.addAll(give(more));
    return transcript;
  }

  private List<Object> give(RewindInput... inputs) {
    List<Object> transcript = new ArrayList<>();
    for (RewindInput input : inputs) {
      var step = RewindMachine.next(state, input);
      state = step.state();
      transcript.addAll(step.events());
      for (RewindEffect effect : step.effects()) {
        transcript.add(effect instanceof RewindEffect.Deliver end ? line(end.result()) : effect);
      }
    }
    return transcript;
  }

  private static String line(RewindResult result) {
    String saved = result.saved().map(id -> ", saved as " + id).orElse("");
    return result.outcome() + saved + ": " + result.reason();
  }
}
