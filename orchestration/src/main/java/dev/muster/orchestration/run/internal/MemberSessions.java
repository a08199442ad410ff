package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.internal.RunCheckpoints;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.workspace.internal.MemberEditChecks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A run's sessions, each opened when its member first has a turn. Used on the scheduler. */
final class MemberSessions {
  private final Engine engine;
  private final SessionRegistry sessions;
  private final String run;
  private final RunSpec spec;
  private final RunBindings bindings;
  private final Consumer<RunEvent> activity;
  private final Optional<MemberEditChecks> checks;
  private final Function<Path, Secrets> secrets;
  private final Map<String, CompletableFuture<Session>> opened = new LinkedHashMap<>();
  private final Map<String, Set<String>> edited = new ConcurrentHashMap<>();
  private boolean closed;

  /**
   * @param secrets gives those that stay out of a folder's prompts and stored tool output
   */
  MemberSessions(
      RunStore store,
      String run,
      RunSpec spec,
      RunBindings bindings,
      Function<Path, Secrets> secrets,
      Consumer<RunEvent> activity) {
    this.engine = store.engine();
    this.sessions = store.sessions();
    this.run = run;
    this.spec = spec;
    this.bindings = bindings;
    this.secrets = secrets;
    this.activity = activity;
    checks = bindings.folders().map(folders -> new MemberEditChecks(folders, run, spec));
  }

  /**
   * Takes a turn, which is aborted when {@code stopped} completes. Fails with a {@link
   * JournalException} if its session could not store its end.
   */
  CompletableFuture<RunInput.Answer> turn(
      RunEffect.TakeTurn turn, Path folder, CompletableFuture<Void> stopped) {
    return (turn.afresh().orElse(false) ? newSession(turn, folder) : session(turn.member(), folder))
        .thenComposeAsync(
            session -> {
              // Members' answers are quoted in each other's prompts.
              Prompt masked = Prompt.of(secrets.apply(folder).maskKeys(turn.prompt()));
              CompletableFuture<TurnResult> result =
                  session.send(turn.turn(), masked, turn.budget());
              stopped.thenRun(session::abort);
              return result.thenApply(
                  ended ->
                      new RunInput.TurnTaken(
                          turn.step(), session.id(), requireStored(session, ended)));
            },
            engine.scheduler());
  }

  /** Has a member told at its next tool boundary, if its turn lasts that long. */
  void interject(String member, Path folder, String text) {
    Optional.ofNullable(opened.get(member))
        .ifPresent(
            open ->
                open.thenAccept(session -> session.interject(secrets.apply(folder).mask(text))));
  }

  /** A session that has had this very turn is kept, to answer for it. */
  private CompletableFuture<Session> newSession(RunEffect.TakeTurn turn, Path folder) {
    return session(turn.member(), folder)
        .thenComposeAsync(
            session ->
                lastTurn(session).orElse(turn.turn()).equals(turn.turn())
                    ? CompletableFuture.allOf()
                    : replace(turn.member(), session, Optional.empty(), folder),
            engine.scheduler())
        .thenComposeAsync(ready -> session(turn.member(), folder), engine.scheduler());
  }

  private static Optional<String> lastTurn(Session session) {
    return session.state().lastResult().map(TurnResult::turn);
  }

  private static TurnResult requireStored(Session session, TurnResult result) {
    if (result.outcome() == TurnOutcome.FAILED
        && !lastTurn(session).equals(Optional.of(result.turn()))) {
      throw new JournalException(JournalException.Kind.UNAVAILABLE, result.reason());
    }
    return result;
  }

  /**
   * Fails, before anybody has worked, if a member's agent cannot sign in or lacks its mode or
   * model. A team with one agent and model is spared the time, since its first prompt finds that
   * out.
   */
  CompletableFuture<Void> tryAgents(Path folder) {
    Map<List<Object>, SessionOptions> distinct = new LinkedHashMap<>();
    // A reviewer's agent that started there would load the configuration that is to be reviewed.
    if (!spec.team().onlyReviews()) {
      for (Member member : spec.team().speakers()) {
        SessionOptions options = options(member.name(), folder, agent -> agent);
        distinct.putIfAbsent(List.of(options.agent(), options.model()), options);
      }
    }
    return distinct.size() < 2
        ? CompletableFuture.allOf()
        : Futures.all(distinct.values().stream().map(this::tryAgent).toList());
  }

  /** Any other failure may pass, and is left to the member's turn. */
  private CompletableFuture<Void> tryAgent(SessionOptions member) {
    AgentContext.Builder context =
        AgentContext.builder(member.name(), member.folder(), engine.scheduler(), engine.executor())
            .permissions(member.permissions())
            .privateVariables(engine.privateVariables());
    member.model().ifPresent(context::model);
    CompletableFuture<Void> tried = Futures.guard(() -> member.agent().tryOpening(context.build()));
    CompletableFuture<Void> bounded =
        tried.isDone() ? tried : engine.within(member.limits().open(), "opening", () -> tried);
    return bounded.exceptionallyCompose(
        failure ->
            Failures.unwrap(failure) instanceof AgentException refusal
                    && !(refusal.failureCause() instanceof FailureCause.UsageLimit)
                ? failedFuture(
                    new MusterException(
                        member.name() + " cannot start: " + refusal.getMessage(), refusal))
                : CompletableFuture.allOf());
  }

  /** Opening a session is what ends the agent that a killed host left of it. */
  CompletableFuture<Session> session(String member, Path folder) {
    if (closed) {
      return failedFuture(new MusterException("the run has let go of its members"));
    }
    return opened.computeIfAbsent(member, name -> open(name, folder));
  }

  /**
   * Takes every conversation back to the end of one of these turns, or to nothing. Safe to repeat.
   */
  CompletableFuture<Void> rewind(List<MemberTurn> lastTurns, Function<String, Path> folders) {
    List<CompletableFuture<?>> all = new ArrayList<>();
    for (String member : List.copyOf(opened.keySet())) {
      Optional<MemberTurn> last =
          lastTurns.stream().filter(turn -> turn.member().equals(member)).findFirst();
      Path folder = folders.apply(member);
      all.add(
          session(member, folder)
              .thenComposeAsync(
                  session ->
                      last.flatMap(MemberTurn::session).equals(Optional.of(session.id()))
                          ? rewind(session, last.orElseThrow().result().turn())
                          : replace(member, session, last, folder),
                  engine.scheduler()));
    }
    return Futures.all(all);
  }

  /** Has each conversation go on from one of these turns, if its session was closed since. */
  CompletableFuture<Void> carryOver(List<MemberTurn> lastTurns, Function<String, Path> folders) {
    List<CompletableFuture<?>> all = new ArrayList<>();
    for (MemberTurn last : lastTurns) {
      Path folder = folders.apply(last.member());
      all.add(
          session(last.member(), folder)
              .thenComposeAsync(
                  session ->
                      last.session().equals(Optional.of(session.id()))
                          ? CompletableFuture.allOf()
                          : replace(last.member(), session, Optional.of(last), folder),
                  engine.scheduler()));
    }
    return Futures.all(all);
  }

  private CompletableFuture<Void> rewind(Session session, String mark) {
    Conversations conversations = sessions.conversations();
    return conversations
        .outline(session.id())
        .thenCompose(
            now ->
                now.mark().equals(mark)
                    ? completedFuture(Optional.<String>empty())
                    : conversations.rewind(session.id(), engine.newId(), now.mark(), mark))
        .thenAccept(
            refusal -> {
              if (refusal.isPresent()) {
                throw new MusterException(
                    "the conversation of "
                        + session.name()
                        + " could not be rewound: "
                        + refusal.get());
              }
            });
  }

  /**
   * A session that was closed with its run cannot go on, so the member gets a new one that begins
   * with its history. That is opened once more, for its events to reach the run's listeners.
   */
  private CompletableFuture<Void> replace(
      String member, Session session, Optional<MemberTurn> last, Path folder) {
    opened.remove(member);
    if (last.isEmpty()) {
      return session.close().thenRunAsync(() -> {}, engine.scheduler());
    }
    String source = last.get().session().orElseThrow();
    String turn = last.get().result().turn();
    return session
        .close()
        .thenCompose(gone -> sessions.conversations().fork(source, turn, options(member, folder)))
        .thenCompose(sessions::release)
        .thenComposeAsync(forked -> session(member, folder), engine.scheduler())
        .thenRun(() -> {});
  }

  private CompletableFuture<Session> open(String member, Path folder) {
    return sessions.open(
        options(member, folder),
        checks
            .map(
                all ->
                    all.of(
                        spec.team().member(member).orElseThrow(),
                        folder,
                        !bindings.hooks().isEmpty()))
            .orElse(TurnChecks.NONE),
        event -> {
          noteEdits(member, event);
          activity.accept(new RunEvent.MemberActivity(member, event));
        });
  }

  private void noteEdits(String member, SessionEvent event) {
    ToolCall call =
        event instanceof SessionEvent.ToolStarted e
            ? e.call()
            : event instanceof SessionEvent.ToolUpdated e ? e.call() : null;
    if (call != null && call.kind() == ToolKind.EDIT) {
      edited.computeIfAbsent(member, name -> ConcurrentHashMap.newKeySet()).addAll(call.paths());
    }
  }

  /** The paths that a member's edit tools have named since this was last asked. Any thread. */
  Set<String> takeEdited(String member) {
    return Optional.ofNullable(edited.remove(member)).orElse(Set.of());
  }

  /** As {@link MemberEditChecks#takeLeftAsIndexed}. Any thread. */
  Optional<List<String>> takeLeftAsIndexed(String member) {
    return checks.flatMap(all -> all.takeLeftAsIndexed(member));
  }

  private SessionOptions options(String name, Path folder) {
    return options(name, folder, agent -> new MaskingAgent(agent, () -> secrets.apply(folder)));
  }

  private SessionOptions options(String name, Path folder, UnaryOperator<Agent> wrap) {
    Member member = spec.team().member(name).orElseThrow();
    SessionOptions.Builder options =
        SessionOptions.builder(
                member.name(),
                wrap.apply(requireNonNull(bindings.agents().get(member.name()))),
                folder)
            .team(run)
            .instructions((member.prompt() + "\n\n" + spec.team().sharedContext()).strip())
            .permissions(spec.permissions(member))
            .limits(bindings.limits());
    Optional.ofNullable(bindings.models().get(member.name()))
        .or(member::model)
        .ifPresent(options::model);
    bindings.summariser().ifPresent(options::summariser);
    bindings.permissionHandler().ifPresent(options::permissionHandler);
    bindings.hooks().forEach(options::hook);
    // Last, so that what the host's hooks write before the turn is not taken for the agent's.
    boolean mayEdit = checks.map(all -> all.keepsEdits(member)).orElse(true);
    bindings
        .checkpoints()
        .map(all -> mayEdit ? all.hook() : RunCheckpoints.of(all).hookForTurnsThatMayNotEdit())
        .ifPresent(options::hook);
    return options.build();
  }

  /**
   * Ends the agents. Never fails.
   *
   * @param forGood whether the sessions are over, or are left for the run's next host
   */
  CompletableFuture<Void> close(boolean forGood) {
    closed = true;
    return Futures.allSettled(
            opened.values().stream()
                .map(
                    session ->
                        session.thenCompose(
                            open -> forGood ? open.close() : sessions.release(open)))
                .toList())
        .thenRunAsync(
            () -> checks.ifPresent(MemberEditChecks::close),
            checks.isPresent() ? engine::runOffScheduler : Runnable::run);
  }
}
