package dev.muster.orchestration.run.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.Checkpoints;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.Conversations;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.internal.SessionRegistry;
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
import dev.muster.orchestration.workspace.internal.MemberChecks;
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
  private final Cast cast;
  private final Consumer<RunEvent> activity;
  private final Optional<MemberChecks> checks;
  private final Map<Path, Secrets> secrets = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Session>> opened = new LinkedHashMap<>();
  private final Map<String, Set<String>> edited = new ConcurrentHashMap<>();
  private boolean over;

  MemberSessions(
      Engine engine,
      SessionRegistry sessions,
      String run,
      RunSpec spec,
      Cast cast,
      Consumer<RunEvent> activity) {
    this.engine = engine;
    this.sessions = sessions;
    this.run = run;
    this.spec = spec;
    this.cast = cast;
    this.activity = activity;
    checks = cast.folders().map(folders -> new MemberChecks(folders, run, spec));
  }

  /**
   * Keeps these out of the prompts and the stored tool output of a folder's members. Any thread.
   */
  void keepOut(Path folder, Secrets rule) {
    secrets.put(folder, rule);
  }

  private Secrets secretsOf(Path folder) {
    return secrets.getOrDefault(folder, Secrets.NONE);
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
              Prompt masked = Prompt.of(secretsOf(folder).maskKeys(turn.prompt()));
              CompletableFuture<TurnResult> result =
                  session.send(turn.turn(), masked, turn.budget());
              stopped.thenRun(session::abort);
              return result.thenApply(
                  told ->
                      new RunInput.TurnTaken(
                          turn.step(), session.id(), requireStored(session, told)));
            },
            engine.scheduler());
  }

  /** A session that has had this very turn is kept, to answer for it. */
  private CompletableFuture<Session> newSession(RunEffect.TakeTurn turn, Path folder) {
    return session(turn.member(), folder)
        .thenComposeAsync(
            session ->
                session
                        .state()
                        .lastResult()
                        .filter(last -> !last.turn().equals(turn.turn()))
                        .isEmpty()
                    ? CompletableFuture.allOf()
                    : replace(turn.member(), session, Optional.empty(), folder),
            engine.scheduler())
        .thenComposeAsync(ready -> session(turn.member(), folder), engine.scheduler());
  }

  private static TurnResult requireStored(Session session, TurnResult result) {
    if (result.outcome() == TurnOutcome.FAILED
        && session
            .state()
            .lastResult()
            .filter(last -> last.turn().equals(result.turn()))
            .isEmpty()) {
      throw new JournalException(JournalException.Kind.UNAVAILABLE, result.reason());
    }
    return result;
  }

  /** Fails if a member's agent could not take its turn. */
  CompletableFuture<Void> tryAgents(Function<String, Path> folders) {
    // An agent that started there would load the configuration that is to be reviewed.
    if (spec.team().onlyReviews()) {
      return CompletableFuture.allOf();
    }
    return AgentTrials.of(
        engine,
        spec.team().speakers().stream()
            .map(member -> options(member.name(), folders.apply(member.name()), agent -> agent))
            .toList());
  }

  /** Opening a session is what ends the agent that a killed host left of it. */
  CompletableFuture<Session> session(String member, Path folder) {
    if (over) {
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
            refusal ->
                refusal.ifPresent(
                    why -> {
                      throw new MusterException(
                          "the conversation of "
                              + session.name()
                              + " could not be rewound: "
                              + why);
                    }));
  }

  /**
   * A session that was closed with its run cannot go on, so the member gets a new one that begins
   * with its history. That is opened once more, for its events to reach the run's listeners.
   */
  private CompletableFuture<Void> replace(
      String member, Session session, Optional<MemberTurn> last, Path folder) {
    opened.remove(member);
    return session
        .close()
        .thenCompose(
            closed ->
                last.map(
                        turn ->
                            sessions
                                .conversations()
                                .fork(
                                    turn.session().orElseThrow(),
                                    turn.result().turn(),
                                    options(member, folder))
                                .thenCompose(sessions::release))
                    .orElseGet(CompletableFuture::allOf))
        .thenComposeAsync(
            forked ->
                last.isPresent()
                    ? session(member, folder).thenRun(() -> {})
                    : CompletableFuture.allOf(),
            engine.scheduler());
  }

  private CompletableFuture<Session> open(String member, Path folder) {
    return sessions.open(
        options(member, folder),
        checks
            .map(all -> all.of(spec.team().member(member).orElseThrow(), folder))
            .orElse(TurnChecks.NONE),
        event -> {
          noteEdits(member, event);
          activity.accept(new RunEvent.MemberActivity(member, event));
        });
  }

  private void noteEdits(String member, SessionEvent event) {
    Optional<ToolCall> call =
        event instanceof SessionEvent.ToolStarted e
            ? Optional.of(e.call())
            : event instanceof SessionEvent.ToolUpdated e
                ? Optional.of(e.call())
                : Optional.empty();
    call.filter(made -> made.kind() == ToolKind.EDIT)
        .ifPresent(
            edit ->
                edited
                    .computeIfAbsent(member, name -> ConcurrentHashMap.newKeySet())
                    .addAll(edit.paths()));
  }

  /** The paths that a member's edit tools have named since this was last asked. Any thread. */
  Set<String> takeEdited(String member) {
    return Optional.ofNullable(edited.remove(member)).orElse(Set.of());
  }

  private SessionOptions options(String name, Path folder) {
    return options(name, folder, agent -> new MaskingAgent(agent, () -> secretsOf(folder)));
  }

  private SessionOptions options(String name, Path folder, UnaryOperator<Agent> wrap) {
    Member member = spec.team().member(name).orElseThrow();
    SessionOptions.Builder options =
        SessionOptions.builder(
                member.name(), wrap.apply(requireNonNull(cast.agents().get(member.name()))), folder)
            .team(run)
            .instructions((member.prompt() + "\n\n" + spec.team().sharedContext()).strip())
            .permissions(spec.permissions(member))
            .limits(cast.limits());
    Optional.ofNullable(cast.models().get(member.name()))
        .or(member::model)
        .ifPresent(options::model);
    cast.summariser().ifPresent(options::summariser);
    cast.permissionHandler().ifPresent(options::permissionHandler);
    cast.hooks().forEach(options::hook);
    // Last, so that what the host's hooks write before the turn is not taken for the agent's.
    cast.checkpoints().map(Checkpoints::hook).ifPresent(options::hook);
    return options.build();
  }

  /**
   * Ends the agents. Never fails.
   *
   * @param forGood whether the sessions are over, or are left for the run's next host
   */
  CompletableFuture<Void> close(boolean forGood) {
    over = true;
    return Futures.allSettled(
            opened.values().stream()
                .map(
                    session ->
                        session.thenCompose(
                            open -> forGood ? open.close() : sessions.release(open)))
                .toList())
        .thenRunAsync(
            () -> checks.ifPresent(MemberChecks::close),
            checks.isPresent() ? engine::handOver : Runnable::run);
  }
}
