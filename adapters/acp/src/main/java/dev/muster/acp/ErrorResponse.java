package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The agent answered a request with an error, and can take another. */
final class ErrorResponse extends MusterException {
  private static final int AUTHENTICATION_REQUIRED = -32000;
  private static final int QUOTA_EXCEEDED = -32003;

  /** An address or a file's name says nothing by the words in it. */
  private static final Pattern ADDRESS = Pattern.compile("(?<!\\S)(?=\\S*\\w[:./\\\\]+\\w)\\S+");

  private static final Pattern SIGN_IN =
      Pattern.compile(
          "(?i)\\b(?:(?:un|re)?authenticat(?:e|ed|ion)|unauthori[sz]ed|(?:log|sign)(?:ged|ed)?[ -]?in"
              + "|(?:auth|authori[sz]ation|oauth token|access token|api key|credentials?)"
              + "(?: is| are| has| have)? (?:required|failed|error|expired|missing|invalid|revoked)"
              + "|(?:no|missing|invalid|expired) (?:api key|credentials?))\\b");

  /** The protocol has no code for these, so agents pass on their provider's status or words. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)with error (429|50[234]|529):|(status:?|error:|details\":\") ?(429|50[0234]|529)\\b"
              + "|rate.?limit|too many requests|overloaded|high demand"
              + "|(service|temporarily) unavailable|stream disconnected|retried \\d+ times");

  private final String method;
  private final transient JsonNode error;

  ErrorResponse(AgentProcess process, String method, JsonNode error) {
    super(process.explain(problem(method, error)));
    this.method = method;
    this.error = error;
  }

  /** Whether the same prompt may well succeed soon, going by an error's words. */
  static boolean isPassing(String problem) {
    return PASSING.matcher(Excerpts.line(problem, 2_000)).find();
  }

  /** The agent's own words. */
  String errorText() {
    return errorText(error);
  }

  /**
   * Agents also use the protocol's code for this as a general server error. So at a prompt the
   * words must ask for a sign-in, and at the opening they must tell of nothing else.
   */
  boolean demandsSignIn(Scheduler clock) {
    if (error.path("code").asInt() != AUTHENTICATION_REQUIRED || usageLimit(clock).isPresent()) {
      return false;
    }
    String errorText = Excerpts.line(errorText(), 2_000);
    String words = ADDRESS.matcher(errorText.replaceAll("[\"_]", " ")).replaceAll("");
    return SIGN_IN.matcher(words).find()
        || !(method.equals("session/prompt")
            || isPassing(errorText)
            || UsageLimitText.isMentionedIn(errorText));
  }

  /** The limit that the error's fields tell of, or else its words. */
  Optional<FailureCause.UsageLimit> usageLimit(Scheduler clock) {
    return quotaReset()
        .map(reset -> new FailureCause.UsageLimit(Optional.of(reset)))
        .or(() -> UsageLimitText.inError(problem(method, error), clock.now(), clock.zone()));
  }

  /** The end of the turn whose prompt got this answer. */
  AgentEvent.Failed asFailure(String reason, Scheduler clock) {
    return usageLimit(clock)
        .map(limit -> new AgentEvent.Failed(reason, limit))
        .orElseGet(() -> new AgentEvent.Failed(reason, isPassing(problem(method, error))));
  }

  private Optional<Instant> quotaReset() {
    JsonNode data = error.path("data");
    JsonNode limit = data.path("rateLimit");
    try {
      if (error.path("code").asInt() == QUOTA_EXCEEDED && data.hasNonNull("resetsAt")) {
        return Optional.of(Instant.parse(ProtocolJson.text(data, "resetsAt")));
      }
      return ProtocolJson.text(limit, "status").equals("rejected")
              && limit.path("resetsAt").isNumber()
          ? Optional.of(Instant.ofEpochSecond(limit.path("resetsAt").asLong()))
          : Optional.empty();
    } catch (DateTimeException noTime) {
      return Optional.empty();
    }
  }

  private static String problem(String method, JsonNode error) {
    return "answered "
        + method
        + " with error "
        + ProtocolJson.text(error, "code")
        + ": "
        + errorText(error);
  }

  private static String errorText(JsonNode error) {
    String data = ProtocolJson.show(error.path("data"));
    return (error.isObject() ? ProtocolJson.text(error, "message") : ProtocolJson.show(error))
        + (data.isEmpty() ? "" : " " + data);
  }
}
