package dev.muster.temporal;

import static dev.muster.temporal.ScriptedPair.await;
import static dev.muster.temporal.ScriptedPair.writes;
import static java.util.function.UnaryOperator.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.fakes.Script;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.temporal.internal.RecordedHistories;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.temporal.common.WorkflowExecutionHistory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripted agents on the real server. Each test has a journal, and so a queue, of its own. */
@Execution(ExecutionMode.CONCURRENT)
final class FleetIT {
  private static final String GOAL = "Write a and b";
  private static final Map<String, String> BOTH =
      Map.of("README", "hello", "a", "by ann", "b", "by bob");

  private static TemporalServer server;

  private final ScriptedPair pair = new ScriptedPair();
  private final CompletableFuture<Void> working = new CompletableFuture<>();
  private final CompletableFuture<Void> gate = new CompletableFuture<>();
  private final AtomicBoolean journalIsDown = new AtomicBoolean();
  private final AtomicBoolean journalFailsAtARun = new AtomicBoolean();
  private final CountDownLatch refusedCalls = new CountDownLatch(3);
  private FleetFixture fixture;

  @BeforeAll
  static void startServer() throws IOException {
    server = new TemporalServer();
  }

  @AfterAll
  static void stopServer() throws IOException {
    server.close();
  }

  @BeforeEach
  void makeFixture(@TempDir Path folder) {
    Journal failing =
        new ForwardingJournal(Journal.inMemory()) {
          @Override
          public CompletableFuture<Void> append(List<Append> appends) {
            if (journalFailsAtARun.get()
                && appends.stream().anyMatch(append -> append.stream().startsWith("run/"))) {
              journalIsDown.set(true);
            }
            return super.append(appends);
          }

          @Override
          protected <T> CompletableFuture<T> forward(Supplier<CompletableFuture<T>> call) {
            if (!journalIsDown.get()) {
              return call.get();
            }
            refusedCalls.countDown();
            return CompletableFuture.failedFuture(
                new JournalException(JournalException.Kind.UNAVAILABLE, "the store is down"));
          }
        };
    fixture = new FleetFixture(folder, failing);
  }

  @AfterEach
  void closeFixture() throws Exception {
    gate.complete(null);
    fixture.close();
  }

  @Test
  void aRunThatCouldNotWaitForAUsageLimitGoesOnWhenItIsAttachedTo() {
    Script limited = ScriptedPair.limited(Optional.of(Instant.now().plus(Duration.ofDays(3))));
    pair.plays("ann", limited, limited, ScriptedPair.writes("a", "by ann"));
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Fleet fleet = client();
    Run first = fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    assertThat(first.await().outcome()).isEqualTo(RunOutcome.USAGE_LIMITED);
    assertThat(files(first)).containsEntry("a", "half");
    assertThat(fleet.attach(first.id(), RunOptions.defaults()).await().turns()).hasSize(2);

    Run last = fleet.attach(first.id(), RunOptions.defaults());

    assertThat(last.await().outcome()).as(last.await().reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(files(last)).isEqualTo(BOTH);
    assertThat(last.await().turns().subList(0, 3))
        .extracting(turn -> turn.session())
        .containsOnly(first.await().turns().get(0).session());
    assertThat(fleet.attach(first.id(), RunOptions.defaults()).await()).isEqualTo(last.await());
  }

  @Test
  void aBlockedRunFreesItsSlotAndGoesOnElsewhereFromItsAnswer() throws IOException {
    FleetFixture.write(fixture.user.resolve("tests/expected"), "old");
    FleetFixture.git(fixture.user, "add", ".");
    FleetFixture.git(fixture.user, "commit", "-q", "-m", "Third");
    WorkOptions.Builder oneSlot = patient().slots(1).allowCommands(any -> true);
    pair.plays("ann", writes("a", "half").say("\nWhich word?\n[[BLOCKED]]"), writes("a", "by ann"));
    Fleet one = fixture.worker(server.address(), "one", pair.agent, oneSlot);
    Fleet fleet = client();
    RunOptions checked = RunOptions.builder().gate(Gate.command("! git grep -q old")).build();

    RunResult asking = fleet.start(ScriptedPair.inTurn(), GOAL, checked).await();

    String id = asking.run();
    assertThat(asking.question().orElseThrow()).endsWith("Which word?");
    assertThat(fleet.attach(id, RunOptions.defaults()).await()).isEqualTo(asking);
    assertThat(fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults()).await().outcome())
        .isEqualTo(RunOutcome.COMPLETED);
    List<WorkflowExecutionHistory> histories = new ArrayList<>(server.histories(id));
    one.close();
    ScriptedPair successors = new ScriptedPair().plays("bob", writes("tests/expected", "new"));
    fixture.worker(server.address(), "two", successors.agent, oneSlot);

    RunResult edited = fleet.answer(id, "Sign it.", RunOptions.defaults()).await();

    assertThat(edited.outcome()).as(edited.reason()).isEqualTo(RunOutcome.BLOCKED);
    assertThat(edited.evidence().changedChecks())
        .as("%s", edited)
        .containsExactly("tests/expected");
    assertThat(successors.prompts("ann").get(0)).contains("Sign it.");
    histories.addAll(server.histories(id));
    assertThat(successors.agent.openSessions()).isZero();

    Run allowed = fleet.attach(id, RunOptions.builder().allowTestChanges(true).build());

    assertThat(allowed.await().reason()).endsWith("passed on a clean checkout of the branch");
    assertThat(files(allowed)).containsEntry("a", "by ann").containsEntry("tests/expected", "new");
    assertThatThrownBy(() -> fleet.answer(id, "Again", RunOptions.defaults()))
        .hasMessageContaining("is not blocked");
    histories.addAll(server.histories(id));
    RecordedHistories.offer("blocked_and_answered", histories, fixture.journal);
  }

  @Test
  void aWaitForAUsageLimitOutlastsItsWorker() {
    pair.plays("ann", ScriptedPair.limited(Optional.empty()), ScriptedPair.writes("a", "by ann"));
    Fleet one = fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Run run =
        client()
            .start(
                ScriptedPair.inTurn(),
                GOAL,
                RunOptions.builder().maxUsageWait(Duration.ofSeconds(5)).build());
    ScriptedPair.awaitEvent(run, RunEvent.UsageWaitStarted.class::isInstance);
    one.close();
    fixture.worker(server.address(), "two", pair.agent, WorkOptions.builder());

    assertThat(run.await().outcome()).as(run.await().reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(files(run)).isEqualTo(BOTH);
  }

  @ParameterizedTest
  @EnumSource
  void aScenarioEndsAsItDoesEmbedded(FleetScenario scenario) throws IOException {
    ScriptedPair local = new ScriptedPair();
    Muster muster = fixture.keep(fixture.machine("user").agent(local.agent).build());
    Run embedded =
        scenario.play(local, (team, options) -> muster.start(team, GOAL, options.build()));
    assertThat(embedded.await().outcome()).isEqualTo(scenario.outcome);

    fixture.worker(
        server.address(), "one", pair.agent, WorkOptions.builder().allowCommands(any -> true));
    Fleet fleet = client();
    Run remote = scenario.play(pair, (team, options) -> fleet.start(team, GOAL, options.build()));

    assertThat(remote.await().reason()).isEqualTo(embedded.await().reason());
    assertThat(remote.await().outcome()).isEqualTo(scenario.outcome);
    // Where a run is when its time is up depends on the machine.
    if (scenario != FleetScenario.OUT_OF_TIME) {
      assertThat(turns(remote.await())).isEqualTo(turns(embedded.await()));
      assertThat(kinds(remote)).containsExactlyInAnyOrderElementsOf(kinds(embedded));
      assertThat(files(remote)).isEqualTo(FleetFixture.files(fixture.user, branch(embedded)));
      assertThat(
              FleetFixture.git(fixture.user, "log", "--format=%B", branch(remote)).lines().sorted())
          .containsExactlyElementsOf(
              FleetFixture.git(fixture.user, "log", "--format=%B", branch(embedded))
                  .lines()
                  .sorted()
                  .toList());
    }
    assertThat(
            FleetFixture.git(fixture.remote, "for-each-ref", "--format=%(refname) %(subject)")
                .lines())
        .filteredOn(ref -> !ref.startsWith("refs/heads/muster/"))
        .containsExactly("refs/heads/main First");
    List<WorkflowExecutionHistory> histories = server.histories(remote.id());
    assertThat(histories.get(0).getEvents()).allMatch(event -> event.getSerializedSize() < 6000);
    assertThat(pair.agent.openSessions()).isZero();
    RecordedHistories.offer(scenario.name().toLowerCase(Locale.ROOT), histories, fixture.journal);
  }

  @Test
  void theManualsHostStartsARunThatTheJournalShows() {
    String address = server.address();
    Journal journal = fixture.journal;
    Path clone = fixture.folderOf("one");
    Path state = clone.resolveSibling("state");
    Path project = fixture.user;
    FleetFixture.git(project, "remote", "add", "origin", fixture.remote.toString());
    Agent agent = pair.agent;
    Team team = ScriptedPair.inTurn();

    Muster.Builder machine = Muster.builder().project(clone).state(state).agent(agent);
    try (Fleet worker = Fleet.builder(address, journal, machine).remote("origin").connect()) {
      worker.work(WorkOptions.builder().slots(8).allowCommands("test -f README"::equals).build());

      Muster.Builder laptop = Muster.builder().project(project);
      try (Fleet fleet = Fleet.builder(address, journal, laptop).remote("origin").connect()) {
        RunOptions options = RunOptions.builder().gate(Gate.command("test -f README")).build();
        Run run = fleet.start(team, "Write a and b", options);
        RunResult result = run.await();

        assertThat(FleetFixture.files(project, result.branch().orElseThrow())).isEqualTo(BOTH);
        assertThat(fleet.attach(run.id(), RunOptions.defaults()).await()).isEqualTo(result);
        Muster reader = fixture.keep(fixture.machine("user").sharedJournal(journal).build());
        assertThat(reader.runs().get(0).outcome()).contains(RunOutcome.COMPLETED);
        assertThat(reader.report(run.id(), true).sessions()).hasSize(2);
      }
    }
  }

  @Test
  void theContentOfGitLfsMovesWithTheCommits() {
    for (String clone : List.of("user", "one", "two")) {
      FleetFixture.git(fixture.folderOf(clone), "lfs", "install", "--local", "--skip-repo");
    }
    FleetFixture.write(fixture.user.resolve(".gitattributes"), "*.bin filter=lfs -text\n");
    FleetFixture.write(fixture.user.resolve("user.bin"), "by the user");
    FleetFixture.git(fixture.user, "add", ".");
    FleetFixture.git(fixture.user, "commit", "-q", "-m", "Third");
    pair.plays("ann", ScriptedPair.writes("a.bin", "by ann"))
        .plays(
            "bob",
            Script.empty().run(folder -> working.complete(null)).hang(),
            Script.says("Done.")
                .run(
                    folder -> {
                      assertThat(folder.resolve("user.bin")).hasContent("by the user");
                      assertThat(folder.resolve("a.bin")).hasContent("by ann");
                    })
                .write("b.bin", "by bob"));
    Fleet one = fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Run run = client().start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    await(working);
    one.close();
    fixture.worker(server.address(), "two", pair.agent, WorkOptions.builder());

    assertThat(run.await().outcome()).as(run.await().reason()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(files(run).get("a.bin")).contains("oid sha256:");
    // The user's clone has no remote of its own to ask for the content.
    FleetFixture.git(fixture.user, "merge", "-q", branch(run));
    assertThat(fixture.user.resolve("a.bin")).hasContent("by ann");
    assertThat(fixture.user.resolve("b.bin")).hasContent("by bob");
  }

  @Test
  void aLongRunContinuesAsNewOnTheSameWorker() throws IOException {
    ScriptedPair other = new ScriptedPair();
    pair.plays("bob", ScriptedPair.waits(working, gate).write("b", "by bob").say("Done."));
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder().slots(1));
    Run run =
        fixture
            .client(server.address(), fleet -> fleet.maxHistoryEvents(1))
            .start(
                ScriptedPair.team(Team.Mode.REFLECT, Team.Worktrees.FULLY_ISOLATED),
                GOAL,
                RunOptions.defaults());
    await(working);
    fixture.worker(server.address(), "two", other.agent, WorkOptions.builder());
    CompletableFuture<Boolean> paused = run.pause();
    await(run.send("bob", "Carry on"));
    gate.complete(null);
    assertThat(await(paused)).isTrue();
    run.resume();

    assertThat(run.await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(pair.prompts("ann")).hasSize(1);
    assertThat(pair.agent.opened()).hasSize(3);
    assertThat(other.agent.requests()).isEmpty();
    assertThat(server.histories(run.id())).hasSizeGreaterThan(4);
    RecordedHistories.offer("continued", server.histories(run.id()), fixture.journal);
  }

  @Test
  void aRunGoesOnElsewhereAndItsCutOffWorkerChangesNothing() throws IOException {
    pair.plays(
        "bob",
        ScriptedPair.waits(working, gate).write("b", "by the cut-off worker").say("Too late."));
    CuttableProxy proxy = fixture.keep(new CuttableProxy(server));
    fixture.worker(
        proxy.address(),
        "one",
        pair.agent,
        WorkOptions.builder().slots(1).allowCommands(any -> true).lostAfter(Duration.ofSeconds(6)));
    Fleet fleet = client();
    Run run =
        fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.builder().setup("touch ready").build());
    await(working);

    proxy.cut();
    ScriptedPair successors = new ScriptedPair();
    CompletableFuture<Void> successorWorks = new CompletableFuture<>();
    CompletableFuture<Void> staleWorkerIsGone = new CompletableFuture<>();
    successors.plays(
        "bob",
        ScriptedPair.waits(successorWorks, staleWorkerIsGone)
            .run(folder -> assertThat(folder.resolve("ready")).exists())
            .write("b", "by bob")
            .say("Done."));
    fixture.worker(
        server.address(),
        "two",
        successors.agent,
        WorkOptions.builder().slots(1).allowCommands(any -> true));
    await(successorWorks);
    gate.complete(null);
    proxy.reconnect();
    // The successor is full, so this one shows that the cut-off worker has found out and freed its
    // slot.
    pair.plays("bob", writes("b", "by bob"));
    assertThat(files(fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults())))
        .isEqualTo(BOTH);
    staleWorkerIsGone.complete(null);

    assertThat(turns(run.await()))
        .containsExactly(
            "ann WORK COMPLETED Wrote a: by ann",
            "bob WORK INTERRUPTED ",
            "bob WORK COMPLETED Done.");
    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(successors.prompts("ann")).isEmpty();
    assertThat(run.await().notices()).anyMatch(notice -> notice.contains("worker was lost"));
    RecordedHistories.offer("moved", server.histories(run.id()), fixture.journal);
  }

  @Test
  void aWorkerThatClosesHandsIsolatedWorkOverAtOnce() {
    pair.plays("bob", Script.empty().write("b", "half").hang());
    Fleet leaving = fixture.worker(server.address(), "one", pair.agent, patient());
    Run run =
        client()
            .start(
                ScriptedPair.team(Team.Mode.REFLECT, Team.Worktrees.FULLY_ISOLATED),
                GOAL,
                RunOptions.defaults());
    ScriptedPair.awaitEvent(run, e -> e instanceof RunEvent.WorkSaved saved && saved.changed());
    leaving.close();
    assertThat(pair.agent.openSessions()).isZero();
    ScriptedPair successors = new ScriptedPair();
    fixture.worker(server.address(), "two", successors.agent, WorkOptions.builder());

    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(successors.prompts("ann")).isEmpty();
  }

  @Test
  void aPausedRunStaysPausedWhenItsWorkerGoes() {
    pair.plays("ann", ScriptedPair.waits(working, gate).write("a", "by ann").say("Done."));
    Fleet leaving = fixture.worker(server.address(), "one", pair.agent, patient());
    Run run = client().start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    await(working);
    CompletableFuture<Boolean> paused = run.pause();
    ScriptedPair.awaitEvent(run, RunEvent.PauseRequested.class::isInstance);
    gate.complete(null);
    assertThat(await(paused)).isTrue();

    leaving.close();
    fixture.worker(server.address(), "two", pair.agent, patient());
    await(run.send("bob", "Still there?"));
    assertThat(run.state().isPaused()).isTrue();
    run.resume();

    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(pair.prompts("bob")).singleElement().asString().contains("Still there?");
  }

  @Test
  void aTurnOutlivesACrashOfTemporal() throws IOException {
    TemporalServer own = fixture.keep(new TemporalServer("--keep"));
    CompletableFuture<Void> crashed = new CompletableFuture<>();
    CompletableFuture<Void> heartbeatIsOverdue = new CompletableFuture<>();
    pair.plays(
        "ann",
        ScriptedPair.waits(working, crashed)
            .pause(Duration.ofSeconds(4))
            .run(
                folder -> {
                  heartbeatIsOverdue.complete(null);
                  await(gate);
                })
            .write("a", "by ann")
            .say("Done."));
    fixture.worker(
        own.address(), "one", pair.agent, WorkOptions.builder().lostAfter(Duration.ofSeconds(12)));
    Fleet fleet = fixture.client(own.address(), identity());
    Run run = fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    await(working);

    own.command("crash");
    crashed.complete(null);
    CompletableFuture<Void> sent = run.send("bob", "Sent in the dark");
    assertThatThrownBy(() -> fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults()))
        .hasMessageStartingWith("the Temporal server at " + own.address() + " cannot be reached");
    await(heartbeatIsOverdue);
    own.command("start");
    await(sent);
    gate.complete(null);

    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(run.await().turns()).hasSize(2);
    assertThat(pair.prompts("bob").get(0)).contains("Sent in the dark");
  }

  @Test
  void aJournalThatRefusesCallsLosesNoFile() throws InterruptedException {
    pair.plays(
        "bob",
        Script.empty()
            .write("b", "by bob")
            .run(
                folder -> {
                  working.complete(null);
                  await(gate);
                })
            .say("Done."),
        Script.says("It is there."));
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Run run = client().start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    List<RunEvent> heard = new CopyOnWriteArrayList<>();
    run.subscribe(Runnable::run, heard::add);
    await(working);

    journalIsDown.set(true);
    gate.complete(null);
    refusedCalls.await();
    journalIsDown.set(false);

    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(run.await().outcome()).isEqualTo(RunOutcome.COMPLETED);
    assertThat(pair.prompts("ann")).hasSize(1);
    assertThat(heard)
        .anyMatch(
            event ->
                event instanceof RunEvent.MemberActivity activity
                    && activity.event() instanceof SessionEvent.TextStreamed);
  }

  @Test
  void aRunNamesNoProgramThatItsWorkerDoesNot(@TempDir Path folder) {
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Fleet fleet = client();
    Path proof = folder.resolve("proof");
    ScriptedPair usersAgent = new ScriptedPair();
    Run withAgent =
        fleet.start(
            ScriptedPair.inTurn(),
            GOAL,
            RunOptions.builder().agent("ann", usersAgent.agent).build());

    for (RunOptions.Builder options :
        List.of(
            RunOptions.builder().setup("touch " + proof),
            RunOptions.builder().gate(Gate.command("touch " + proof)))) {
      RunResult result = fleet.start(ScriptedPair.inTurn(), GOAL, options.build()).await();
      assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
      assertThat(result.reason()).contains("does not allow the command 'touch ");
    }
    assertThat(proof).doesNotExist();
    assertThat(files(withAgent)).isEqualTo(BOTH);
    assertThat(usersAgent.agent.requests()).isEmpty();
  }

  @Test
  void aRunWaitsForAFreeSlotAndCanBeCancelledMeanwhile() {
    Fleet fleet = client();
    assertThat(fleet.hasWorkers()).isFalse();
    pair.plays("ann", Script.empty().run(folder -> working.complete(null)).hang());
    Run first = fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    Muster embedded = fixture.keep(fixture.machine("user").sharedJournal(fixture.journal).build());
    assertThatThrownBy(() -> embedded.resume(first.id(), RunOptions.defaults()))
        .hasMessageContaining("is driven by a fleet");
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder().slots(1));
    await(working);

    Run second = fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    await(second.send("It has no slot, and hears this all the same"));
    second.cancel();
    assertThat(second.await().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(second.await().branch()).isEmpty();
    assertThat(fleet.hasWorkers()).isTrue();

    server.client().newUntypedWorkflowStub("muster-" + first.id()).cancel();
    assertThat(first.await().reason()).isEqualTo("cancelled in Temporal");
  }

  @Test
  void aRunWhoseWorkflowWasTerminatedGoesOnFromTheJournal() {
    pair.plays(
        "bob", Script.empty().run(folder -> working.complete(null)).hang(), writes("b", "by bob"));
    fixture.worker(server.address(), "one", pair.agent, WorkOptions.builder());
    Fleet fleet = client();
    Run run = fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());
    await(working);

    server.client().newUntypedWorkflowStub("muster-" + run.id()).terminate("by mistake");
    assertThat(run.await().reason()).contains("ended in Temporal");

    assertThat(files(fleet.attach(run.id(), RunOptions.defaults()))).isEqualTo(BOTH);
    assertThat(pair.prompts("ann")).hasSize(1);
  }

  @Test
  void aStartThatThrowsLeavesNoWorkflow() {
    Fleet fleet = client();
    journalFailsAtARun.set(true);

    assertThatThrownBy(() -> fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults()))
        .hasMessage("the store is down");

    journalIsDown.set(false);
    String note = await(fixture.journal.streams("hosted/", Long.MAX_VALUE, 1)).get(0).stream();
    assertThatThrownBy(() -> server.client().fetchHistory(note.replace("hosted/", "muster-")))
        .hasMessageStartingWith("NOT_FOUND");
  }

  @Test
  void aStartWhoseAnswerIsLostStillGivesTheRun() {
    fixture.worker(server.address(), "one", pair.agent, patient());
    LostAnswer lost = new LostAnswer("StartWorkflowExecution");

    Run run =
        fixture
            .client(server.address(), fleet -> fleet.connection(lost::install))
            .start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());

    assertThat(files(run)).isEqualTo(BOTH);
    assertThat(lost.happened()).isTrue();
    assertThat(pair.prompts("ann")).hasSize(1);
  }

  @Test
  void aRunThatTemporalRefusesFailsWithTheCauseAndCanBeTakenUp() {
    ClientInterceptor readOnly =
        new ClientInterceptor() {
          @Override
          public <Q, A> ClientCall<Q, A> interceptCall(
              MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
            if ("StartWorkflowExecution".equals(method.getBareMethodName())) {
              throw Status.PERMISSION_DENIED.asRuntimeException();
            }
            return next.newCall(method, options);
          }
        };
    Run refused =
        fixture
            .client(
                server.address(),
                fleet -> fleet.connection(options -> options.addGrpcClientInterceptor(readOnly)))
            .start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults());

    assertThat(await(refused.result()).reason())
        .endsWith("refused the credentials; resume the run to go on");
    fixture.worker(server.address(), "one", pair.agent, patient());
    assertThat(files(client().attach(refused.id(), RunOptions.defaults()))).isEqualTo(BOTH);
  }

  @Test
  void badInputIsNamed() {
    assertThatThrownBy(() -> fixture.client(server.address(), fleet -> fleet.namespace("nope")))
        .isInstanceOf(MusterException.class)
        .hasMessageEndingWith("has no namespace 'nope'");
    assertThatThrownBy(() -> fixture.client(server.address(), fleet -> fleet.remote("./nowhere")))
        .hasMessageStartingWith("the remote ./nowhere cannot be used");
    Fleet fleet = client();
    assertThatThrownBy(() -> fleet.attach("unknown", RunOptions.defaults()))
        .hasMessageContaining("there is no run 'unknown'");
    assertThatThrownBy(
            () ->
                fleet.start(
                    ScriptedPair.inTurn(), GOAL, RunOptions.builder().inPlace(true).build()))
        .hasMessageContaining("cannot work in place");
    journalIsDown.set(true);
    assertThatThrownBy(() -> fleet.start(ScriptedPair.inTurn(), GOAL, RunOptions.defaults()))
        .hasMessage("the store is down");
  }

  /** A test would time out before such a worker was missed. */
  private static WorkOptions.Builder patient() {
    return WorkOptions.builder().lostAfter(Duration.ofHours(1));
  }

  private Fleet client() {
    return fixture.client(server.address(), identity());
  }

  /** The run's files at its end, which the user's clone and the remote must agree on. */
  private Map<String, String> files(Run run) {
    assertThat(FleetFixture.git(fixture.user, "rev-parse", branch(run)))
        .isEqualTo(FleetFixture.git(fixture.remote, "rev-parse", branch(run)));
    return FleetFixture.files(fixture.remote, branch(run));
  }

  private static String branch(Run run) {
    RunResult result = await(run.result());
    return result.branch().orElseThrow(() -> new AssertionError(result.reason()));
  }

  /** By member, since those that work at once end in any order. */
  private static List<String> turns(RunResult result) {
    return result.turns().stream()
        .sorted(Comparator.comparing(MemberTurn::member))
        .map(
            turn -> turn.member() + " " + turn.purpose() + " " + turn.outcome() + " " + turn.text())
        .toList();
  }

  private static List<String> kinds(Run run) {
    List<String> kinds = new CopyOnWriteArrayList<>();
    ScriptedPair.awaitEvent(
        run,
        event -> kinds.add(event.getClass().getSimpleName()) && event instanceof RunEvent.RunEnded);
    return kinds;
  }
}
