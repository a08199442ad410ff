package dev.muster.acp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Signs one process in. Unless the user names a method, only one that needs nothing but a key is
 * tried, and only once: any other may open a browser. The agent reads the key itself.
 */
final class SignIn {
  private static final Pattern KEY_VARIABLE = Pattern.compile("\\b[A-Z][A-Z0-9_]*_(KEY|TOKEN)\\b");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w{0,199}");
  private static final int MOST_WORDS = 50;

  private final RpcConnection connection;
  private final AgentSetup setup;
  private final Scheduler clock;
  private final List<JsonNode> methods;
  private final AtomicBoolean tried = new AtomicBoolean();

  /** For the agent that gave this answer to {@code initialize}. */
  SignIn(RpcConnection connection, AgentSetup setup, Scheduler clock, JsonNode agent) {
    this.clock = clock;
    this.connection = connection;
    this.setup = setup;
    this.methods = Json.elements(agent.path("authMethods")).limit(20).toList();
  }

  /** A request that is sent again after a sign-in, if the agent demands one. */
  CompletableFuture<JsonNode> request(String method, ObjectNode params) {
    return connection
        .request(method, params)
        .exceptionallyCompose(
            failure -> recover(failure, true).thenCompose(signedIn -> request(method, params)));
  }

  /**
   * Completes if a request that failed is worth repeating, as the agent has now signed in. A demand
   * that cannot be met becomes an {@link AgentException}, and any other failure stays as it is.
   */
  CompletableFuture<JsonNode> recover(Throwable failure, boolean mayRepeat) {
    if (!(Failures.unwrap(failure) instanceof ErrorResponse demand
        && demand.demandsSignIn(clock))) {
      return CompletableFuture.failedFuture(failure);
    }
    Optional<String> method = keyMethod();
    if (method.isEmpty() || !mayRepeat || tried.getAndSet(true)) {
      return CompletableFuture.failedFuture(needed("it said: " + demand.errorText()));
    }
    return authenticate(method.get());
  }

  /** Signs in by the method that the user chose. */
  CompletableFuture<JsonNode> by(String id) {
    if (methods.stream()
        .anyMatch(one -> ProtocolJson.text(one, "id").equals(id) && !inTerminal(one))) {
      return authenticate(id);
    }
    boolean listed = offered().stream().anyMatch(method -> method.id().equals(id));
    return CompletableFuture.failedFuture(
        needed(listed ? id + " must be done in a terminal" : "it has no method " + id));
  }

  private static boolean inTerminal(JsonNode method) {
    return ProtocolJson.text(method, "type").equals("terminal");
  }

  private CompletableFuture<JsonNode> authenticate(String id) {
    return connection
        .request("authenticate", Json.object().put("methodId", id))
        .exceptionallyCompose(
            refusal ->
                CompletableFuture.failedFuture(
                    Failures.unwrap(refusal) instanceof ErrorResponse error
                            && error.usageLimit(clock).isEmpty()
                        ? needed("it said: " + error.errorText())
                        : refusal));
  }

  private Optional<String> keyMethod() {
    return methods.stream()
        .filter(method -> !inTerminal(method) && hasKey(method))
        .map(method -> ProtocolJson.text(method, "id"))
        .findFirst();
  }

  /** With no profile to say, a method shows that it takes a key by its id or by naming one. */
  private boolean hasKey(JsonNode method) {
    String id = ProtocolJson.text(method, "id");
    List<AgentProfile.Key> keys = setup.profile().keys();
    if (!keys.isEmpty()) {
      return keys.stream().anyMatch(key -> key.methodId().equals(id) && isSet(key.variable()));
    }
    String asVariable = id.toUpperCase(Locale.ROOT).replace('-', '_');
    if (asVariable.equals("API_KEY")) {
      return setup.environment().keySet().stream()
          .anyMatch(name -> name.endsWith("API_KEY") && isSet(name));
    }
    return KEY_VARIABLE
        .matcher(asVariable + " " + Excerpts.line(method.toString(), 2_000))
        .results()
        .anyMatch(name -> isSet(name.group()));
  }

  private boolean isSet(String variable) {
    return setup.variable(variable).isPresent();
  }

  private List<SignInNeeded.Method> offered() {
    return methods.isEmpty()
        ? setup.profile().signInMethods()
        : methods.stream().map(this::described).toList();
  }

  private AgentException needed(String why) {
    List<SignInNeeded.Method> offered = offered();
    String variables =
        setup.profile().keys().stream().map(AgentProfile.Key::variable).collect(joining(" or "));
    String problem =
        "requires authentication; log in with its own program, or give it a key"
            + (variables.isEmpty() ? "" : " in " + variables)
            + (offered.isEmpty()
                ? ""
                : offered.stream().map(SignIn::shown).collect(joining(", ", "; it offers ", "")))
            + ("; " + why);
    return new AgentException(connection.process().explain(problem), new SignInNeeded(offered));
  }

  private SignInNeeded.Method described(JsonNode method) {
    return new SignInNeeded.Method(
        Excerpts.line(ProtocolJson.text(method, "id"), 200),
        Excerpts.line(ProtocolJson.text(method, "name"), 200),
        Excerpts.line(ProtocolJson.text(method, "description"), 500),
        inTerminal(method) ? Optional.of(terminalCommand(method)) : Optional.empty());
  }

  /**
   * The agent's program with the method's arguments, under {@code env} if it has variables. This is
   * stored in an event, so it has none of the host's arguments or variables, which may be secret.
   */
  private List<String> terminalCommand(JsonNode method) {
    List<String> words = new ArrayList<>();
    method.path("env").properties().stream()
        .filter(variable -> VARIABLE.matcher(variable.getKey()).matches())
        .limit(MOST_WORDS)
        .forEach(variable -> words.add(variable.getKey() + "=" + word(variable.getValue())));
    if (!words.isEmpty()) {
      words.add(0, "env");
    }
    words.add(setup.program());
    Json.elements(method.path("args")).limit(MOST_WORDS).map(SignIn::word).forEach(words::add);
    return words;
  }

  private static String word(JsonNode text) {
    return Excerpts.line(text.asText(), 1_000);
  }

  private static String shown(SignInNeeded.Method method) {
    String words = method.description().isEmpty() ? method.name() : method.description();
    return method.id() + (words.isEmpty() ? "" : " (" + words + ")");
  }
}
