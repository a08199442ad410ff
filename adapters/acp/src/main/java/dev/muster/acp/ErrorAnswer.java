package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.FailureCause;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** The agent answered a request with an error, and can take another. */
final class ErrorAnswer extends MusterException {
  private static final int AUTHENTICATION_REQUIRED = -32000;
  private static final int QUOTA_EXCEEDED = -32003;
  private static final Pattern SIGN_IN = Pattern.compile("(?i)auth|\\b(log|sign)(ged|ed)?.?in\\b");

  /** The protocol has no code for these, so agents pass on their provider's status or words. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)with error (429|50[234]|529):|(status:?|error:|details\":\") ?(429|50[0234]|529)\\b"
              + "|rate.?limit|too many requests|overloaded|high demand"
              + "|(service|temporarily) unavailable|stream disconnected|retried \\d+ times");

  private final String method;
  private final transient JsonNode error;

  ErrorAnswer(AgentProcess process, String method, JsonNode error) {
    super(process.explain(problem(method, error)));
    this.method = method;
    this.error = error;
  }

  /** Whether the same prompt may well succeed soon, going by an error's words. */
  static boolean isPassing(String problem) {
    return PASSING.matcher(Excerpts.line(problem, 2_000)).find();
  }

  /** The agent's own words. */
  String said() {
    return said(error);
  }

  boolean demandsSignIn() {
    // Agents also use this code as a general server error.
    return error.path("code").asInt() == AUTHENTICATION_REQUIRED
        && (!method.equals("session/prompt") || SIGN_IN.matcher(said()).find());
  }

  /** The end of the turn whose prompt got this answer. */
  AgentEvent.Failed asFailure(String reason) {
    Optional<Instant> reset = quotaReset();
    return reset.isPresent()
        ? new AgentEvent.Failed(reason, new FailureCause.UsageLimit(reset))
        : new AgentEvent.Failed(reason, isPassing(problem(method, error)));
  }

  private Optional<Instant> quotaReset() {
    JsonNode data = error.path("data");
    JsonNode limit = data.path("rateLimit");
    try {
      if (error.path("code").asInt() == QUOTA_EXCEEDED && data.hasNonNull("resetsAt")) {
        return Optional.of(Instant.parse(Json.text(data, "resetsAt")));
      }
      return Json.text(limit, "status").equals("rejected") && limit.path("resetsAt").isNumber()
          ? Optional.of(Instant.ofEpochSecond(limit.path("resetsAt").asLong()))
          : Optional.empty();
    } catch (DateTimeException noTime) {
      return Optional.empty();
    }
  }

  private static String problem(String method, JsonNode error) {
    return "answered " + method + " with error " + Json.text(error, "code") + ": " + said(error);
  }

  private static String said(JsonNode error) {
    String data = Json.show(error.path("data"));
    return (error.isObject() ? Json.text(error, "message") : Json.show(error))
        + (data.isEmpty() ? "" : " " + data);
  }
}
