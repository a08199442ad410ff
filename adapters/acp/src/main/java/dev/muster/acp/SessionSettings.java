package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.acp.AgentSetup.Setting;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.AgentSetting.Choice;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.internal.Failures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a session its model, the mode and options under which its policy binds, and its user's
 * choices, and keeps the agent from leaving them for one that does not ask.
 */
final class SessionSettings {
  private static final Logger LOG = LoggerFactory.getLogger(SessionSettings.class);
  private static final int MAX_RESTORES_IN_A_TURN = 10;
  private static final Pattern CAUTIOUS_MODE = Pattern.compile("default|ask|plan|read-only");
  private static final Pattern LAX_MODE =
      Pattern.compile("(?i)yolo|bypass|auto|accept|full|allow|skip");

  private final RpcConnection connection;
  private final AgentSetup setup;
  private final AgentContext context;
  private final OfferedSettings offered;
  private final boolean resumed;
  private final String usualMode;
  private final Map<String, String> chosen = new ConcurrentHashMap<>();
  private final AtomicInteger restores = new AtomicInteger();

  SessionSettings(
      RpcConnection connection,
      AgentSetup setup,
      AgentContext context,
      OfferedSettings offered,
      boolean resumed) {
    this.connection = connection;
    this.setup = setup;
    this.context = context;
    this.offered = offered;
    this.resumed = resumed;
    // A resumed session may be in whatever mode its user left it in.
    String mode = offered.mode().current();
    usualMode = resumed && LAX_MODE.matcher(mode).find() ? "" : mode;
  }

  /** The mode comes after the model, since a change of model can change it. */
  CompletableFuture<Void> apply() {
    CompletableFuture<Void> done =
        context.model().map(this::selectModel).orElseGet(CompletableFuture::allOf);
    for (Setting needed : setup.settings()) {
      done = done.thenCompose(before -> apply(needed));
    }
    return done.thenRun(this::report);
  }

  /**
   * Selects a model by its id or name, or fails: another is never used in its place. The list may
   * hold only short names, so the agent decides on a model that is not in it.
   */
  private CompletableFuture<Void> selectModel(String model) {
    Function<String, RuntimeException> refusal =
        why -> connection.unsupported("cannot use the model " + model + ": " + why);
    AgentSetting setting =
        offered
            .find("model")
            .orElseThrow(
                () ->
                    refusal.apply(
                        "it offers no choice of model; name the model in its command line instead"));
    if (setting.current().equals(model)) {
      return CompletableFuture.allOf();
    }
    List<Choice> named =
        setting.choices().stream().filter(one -> one.name().equalsIgnoreCase(model)).toList();
    Optional<Choice> listed =
        setting.choice(model).or(() -> named.stream().filter(one -> named.size() == 1).findAny());
    if (listed.isPresent()) {
      return set(setting, listed.get().value(), refusal);
    }
    if (!offered.checksModels()) {
      throw refusal.apply(offers(setting));
    }
    Function<String, RuntimeException> listing = why -> refusal.apply(why + "; " + offers(setting));
    return request(setting, model, listing)
        .thenAccept(
            now -> {
              // Claude Code answers a full name with its short one.
              if (!model.contains(now) && now.equals(setting.current())) {
                throw listing.apply("it kept " + now);
              }
            });
  }

  /** A resumed session is set whatever it reports, since it may report nothing, or its default. */
  private CompletableFuture<Void> apply(Setting needed) {
    Optional<AgentSetting> listed = offered.find(needed.id());
    AgentSetting setting = listed.orElseGet(offered::mode);
    if (listed.isEmpty()
        ? !needed.required()
        : setting.current().equals(needed.value()) && !resumed) {
      return CompletableFuture.allOf();
    }
    if (setting.choice(needed.value()).isEmpty() && (listed.isPresent() || !resumed)) {
      throw unsupported(needed, offers(setting));
    }
    return set(setting, needed.value(), why -> unsupported(needed, why));
  }

  /**
   * Makes a user's choice. Whether one that bypasses the policy may be made is the engine's say.
   */
  CompletableFuture<Void> choose(String id, String value) {
    Function<String, RuntimeException> refusal =
        why -> connection.unsupported("cannot set its " + id + " to " + value + ": " + why);
    Optional<AgentSetting> setting =
        offered.all().stream().filter(one -> one.id().equals(id)).findFirst();
    if (setting.flatMap(found -> found.choice(value)).isEmpty()) {
      return CompletableFuture.failedFuture(
          refusal.apply(setting.map(SessionSettings::offers).orElse("it has no such setting")));
    }
    // An agent tells of the change before it answers, and must not be set back for that.
    String before = chosen.put(id, value);
    return set(setting.get(), value, refusal)
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                chosen.compute(id, (key, latest) -> value.equals(latest) ? before : latest);
              }
              restoreOrReport();
            });
  }

  void beginTurn() {
    restores.set(0);
  }

  /** Takes an update, and tells whether it was about the session's settings. */
  boolean update(JsonNode update) {
    boolean changed = offered.update(update);
    if (changed) {
      restoreOrReport();
    }
    return changed;
  }

  /** An agent that will not be set back is given up, since it would go on without asking. */
  private void restoreOrReport() {
    boolean holds = true;
    for (Setting needed : setup.settings()) {
      AgentSetting setting = offered.find(needed.id()).orElse(null);
      if (setting == null || needed.allows(setting.current())) {
        continue;
      }
      String wanted = chosen.getOrDefault(setting.id(), needed.value());
      if (setting.current().equals(wanted)) {
        continue;
      }
      holds = false;
      String problem =
          "changed its " + needed.id() + " to " + setting.current() + ", where no policy binds it";
      LOG.debug("{} {}", setup.profile().name(), problem);
      if (restores.incrementAndGet() > MAX_RESTORES_IN_A_TURN) {
        connection.process().abort(problem + ", again and again");
      } else {
        set(setting, wanted, connection::failure)
            .whenComplete(
                (done, failure) -> {
                  if (failure == null) {
                    report();
                  } else {
                    connection.process().abort(problem + ", and would not change back");
                  }
                });
      }
    }
    if (holds) {
      report();
    }
  }

  private void report() {
    context.report(new AgentEvent.Settings(offered.all().stream().map(this::marked).toList()));
  }

  private AgentSetting marked(AgentSetting setting) {
    Optional<Setting> needed =
        setup.settings().stream()
            .filter(one -> offered.find(one.id()).equals(Optional.of(setting)))
            .findFirst();
    List<Choice> choices =
        setting.choices().stream()
            .map(
                choice -> {
                  String value = choice.value();
                  boolean asks =
                      needed
                          .map(one -> one.allows(value))
                          .orElseGet(() -> seemsToAsk(setting, value));
                  return new Choice(value, choice.name(), choice.description(), !asks);
                })
            .toList();
    return new AgentSetting(
        setting.id(), setting.name(), setting.kind(), setting.current(), choices);
  }

  /**
   * With no profile to say, a mode is trusted only if it is the agent's usual or a cautious one.
   */
  private boolean seemsToAsk(AgentSetting setting, String value) {
    return setting.kind() != AgentSetting.Kind.MODE
        || value.equals(usualMode)
        || CAUTIOUS_MODE.matcher(value).matches();
  }

  private CompletableFuture<Void> set(
      AgentSetting setting, String value, Function<String, RuntimeException> refusal) {
    return request(setting, value, refusal)
        .thenAccept(
            now -> {
              if (!now.equals(value)) {
                throw refusal.apply("it kept " + now);
              }
            });
  }

  private CompletableFuture<String> request(
      AgentSetting setting, String value, Function<String, RuntimeException> refusal) {
    return offered
        .set(setting, value)
        .exceptionally(
            failure -> {
              throw Failures.unwrap(failure) instanceof ErrorResponse error
                  ? refusal.apply("it answered: " + error.errorText())
                  : new CompletionException(Failures.unwrap(failure));
            });
  }

  private static String offers(AgentSetting setting) {
    List<String> values = setting.choices().stream().map(Choice::value).toList();
    return "it offers " + (values.isEmpty() ? "none" : String.join(", ", values));
  }

  private RuntimeException unsupported(Setting setting, String why) {
    String name = setup.profile().name();
    return connection.unsupported(
        ("cannot be held to the " + setup.permissions().label() + " policy, for which ")
            + (name + " needs the " + setting.id() + " '" + setting.value() + "': " + why)
            + ("; update " + name + ", and remove any option or setting that forbids this"));
  }
}
