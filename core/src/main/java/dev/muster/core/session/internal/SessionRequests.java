package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.session.Session;
import dev.muster.core.session.domain.PermissionGrant;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The methods of a session that are each one request to its machine. */
abstract class SessionRequests implements Session {
  private final Engine engine;
  private final AtomicLong made = new AtomicLong();

  SessionRequests(Engine engine) {
    this.engine = engine;
  }

  /** Gives the machine an input that it answers under this id. Fails if the journal does. */
  abstract CompletableFuture<Optional<SessionRefusal>> ask(String id, SessionInput input);

  CompletableFuture<Optional<SessionRefusal>> ask(SessionEvent wanted) {
    String id = nextId();
    return ask(id, new SessionInput.Request(id, wanted));
  }

  private String nextId() {
    return "request " + made.incrementAndGet();
  }

  private CompletableFuture<Optional<SessionRefusal>> forHost(SessionEvent wanted) {
    return engine.forHost(ask(wanted));
  }

  static SessionEvent titled(String title) {
    return new SessionEvent.TitleChanged(Preconditions.name("the title", title), true);
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> stop() {
    return forHost(new SessionEvent.QueueHeld(List.of()));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> releaseQueue() {
    return forHost(new SessionEvent.QueueReleased(List.of()));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> withdraw(String turn) {
    return forHost(
        new SessionEvent.TurnEnded(
            requireNonNull(turn, "turn"), TurnOutcome.ABORTED, "the prompt was withdrawn"));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> change(String turn, Prompt prompt) {
    return forHost(
        new SessionEvent.PromptChanged(
            requireNonNull(turn, "turn"), requireNonNull(prompt, "prompt")));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> move(String turn, int index) {
    return forHost(
        new SessionEvent.PromptMoved(
            requireNonNull(turn, "turn"),
            Preconditions.atLeast(0, "the place in the queue", index)));
  }

  @Override
  public CompletableFuture<SessionState> connect() {
    return connected(Optional.empty());
  }

  @Override
  public CompletableFuture<SessionState> signIn(String method) {
    return connected(Optional.of(Preconditions.notBlank("the way to sign in", method)));
  }

  private CompletableFuture<SessionState> connected(Optional<String> signIn) {
    return engine.forHost(
        open(signIn)
            .thenApply(
                refusal -> {
                  if (refusal.isPresent()) {
                    throw new MusterException(refusal.get().message());
                  }
                  return state();
                }));
  }

  private CompletableFuture<Optional<SessionRefusal>> open(Optional<String> signIn) {
    String id = nextId();
    return ask(id, new SessionInput.Open(id, signIn));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> choose(String settingId, String value) {
    requireNonNull(settingId, "settingId");
    return choose(() -> settingId, value);
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> choose(AgentSetting.Kind kind, String value) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return choose(() -> state().setting(kind).map(AgentSetting::id).orElse(name), value);
  }

  private CompletableFuture<Optional<SessionRefusal>> choose(
      Supplier<String> settingId, String value) {
    requireNonNull(value, "value");
    return engine.forHost(
        open(Optional.empty())
            .exceptionallyCompose(
                failure ->
                    Failures.unwrap(failure) instanceof JournalException
                        ? CompletableFuture.failedFuture(failure)
                        : refused(SessionRefusal.Reason.AGENT_FAILED, Failures.describe(failure)))
            .thenCompose(
                refusal ->
                    refusal.isPresent()
                        ? CompletableFuture.completedFuture(refusal)
                        : ask(new SessionEvent.SettingChosen(settingId.get(), value))));
  }

  static CompletableFuture<Optional<SessionRefusal>> refused(
      SessionRefusal.Reason reason, String message) {
    return CompletableFuture.completedFuture(Optional.of(new SessionRefusal(reason, message)));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> revoke(PermissionGrant grant) {
    return forHost(new SessionEvent.PermissionRevoked(requireNonNull(grant, "grant")));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> rename(String title) {
    return forHost(titled(title));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> postNotice(String key, String text) {
    return forHost(
        new SessionEvent.NoticePosted(
            Preconditions.notBlank("the notice's key", key),
            Preconditions.notBlank("the notice", text)));
  }

  @Override
  public CompletableFuture<Optional<SessionRefusal>> withdrawNotice(String key) {
    return forHost(new SessionEvent.NoticeWithdrawn(requireNonNull(key, "key")));
  }

  @Override
  public CompletableFuture<Boolean> interject(String text) {
    SessionEvent told =
        new SessionEvent.NoticeTold("", "", Preconditions.notBlank("the notice", text));
    return engine.forHost(ask(told).thenApply(Optional::isEmpty));
  }
}
