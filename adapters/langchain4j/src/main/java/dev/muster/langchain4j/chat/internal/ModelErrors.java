package dev.muster.langchain4j.chat.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.exception.HttpException;
import dev.langchain4j.exception.NonRetriableException;
import dev.langchain4j.exception.RetriableException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** Turns what a model's client throws into a turn's last event. */
final class ModelErrors {
  private static final Pattern BUSY =
      Pattern.compile(
          "(?i)rate.limit|too many requests|overloaded|(service|temporarily) unavailable"
              + "|\\b(api|server)_error\\b");
  private static final Pattern TOO_LONG =
      Pattern.compile(
          "(?i)context.(length|window|size|limit)|(prompt|input)( is)? too long"
              + "|request.(entity )?too.large|input token count.{0,40} exceeds"
              + "|(maximum|max) (prompt|(allowed )?input|model) length|model token limit"
              + "|prompt token count.{0,40} exceeds|input tokens exceed|too many (input )?tokens:"
              + "|reduce the length of the messages");
  private static final Pattern OUTPUT_LIMIT = Pattern.compile("(?i)max.tokens|maximum tokens");

  /** OpenAI reports an empty account as a rate limit, and a plan's allowance too. */
  private static final Pattern USED_UP = Pattern.compile("(?i)insufficient_quota|usage.limit");

  /** How the JDK's client and OkHttp begin to quote a header that they will not send. */
  private static final Pattern BAD_HEADER =
      Pattern.compile("(?s)(?:invalid header value|Unexpected char 0x\\w+ at \\d+ in ).*");

  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?i)(Bearer (?=\\S*\\d)|[?&][\\w-]*(?:key|token|secret)=|://[^\\s/:@]*:(?=[^\\s/]*@))"
              + "[^\\s&@\"']+");

  private ModelErrors() {}

  static AgentEvent ending(Throwable error) {
    List<Throwable> causes = causes(error);
    if (causes.stream().anyMatch(ContentFilteredException.class::isInstance)) {
      return new AgentEvent.Ended(StopReason.REFUSED);
    }
    Optional<HttpException> http = http(causes);
    String said = words(causes);
    String reason =
        http.map(e -> "the model's server answered " + e.statusCode())
                .orElse("the request to the model failed")
            + ": "
            + ModelExcerpts.line(withoutSecrets(ModelExcerpts.start(said, 4000)), 2000)
            + (isTooLong(error) ? "; shorten the prompt, or use a model with more room" : "");
    boolean passing =
        http.map(e -> isPassing(e.statusCode())).orElseGet(() -> isPassing(causes, said))
            && !isTooLong(error)
            && !USED_UP.matcher(said).find();
    return new AgentEvent.Failed(reason, passing);
  }

  /** Whether the conversation does not fit the model. */
  static boolean isTooLong(Throwable error) {
    List<Throwable> causes = causes(error);
    return http(causes).filter(e -> e.statusCode() == 413).isPresent()
        || TOO_LONG.matcher(words(causes)).find();
  }

  static boolean refusesOutputLimit(Throwable error) {
    List<Throwable> causes = causes(error);
    return http(causes).filter(e -> e.statusCode() == 400).isPresent()
        && OUTPUT_LIMIT.matcher(words(causes)).find();
  }

  private static Optional<HttpException> http(List<Throwable> causes) {
    return causes.stream()
        .filter(HttpException.class::isInstance)
        .map(HttpException.class::cast)
        .findFirst();
  }

  /** The reason is stored, and clients and proxies quote the request in their errors. */
  private static String withoutSecrets(String said) {
    return BAD_HEADER
        .matcher(CREDENTIAL.matcher(said).replaceAll("$1…"))
        .replaceFirst("the key or another header holds a line break, or a character like it");
  }

  /** An error and its causes, outermost first. */
  static List<Throwable> causes(Throwable error) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(20).toList();
  }

  private static boolean isPassing(int status) {
    return status == 408 || status == 429 || (status >= 500 && status != 501);
  }

  private static boolean isPassing(List<Throwable> causes, String said) {
    boolean lasting =
        causes.stream()
            .anyMatch(
                e ->
                    e instanceof NonRetriableException
                        || e instanceof SSLHandshakeException
                        || e instanceof JacksonException);
    return !lasting
        && (BUSY.matcher(said).find()
            || causes.stream()
                .anyMatch(
                    e ->
                        e instanceof RetriableException
                            || e instanceof IOException
                            || BUSY.matcher(ProviderDetails.errorType(e)).find()));
  }

  /** Wrappers repeat their cause's message, and a refused connection has none at all. */
  private static String words(List<Throwable> causes) {
    List<String> words = new ArrayList<>();
    for (Throwable cause : causes) {
      String message = requireNonNullElse(cause.getMessage(), "");
      String own = message.isBlank() ? cause.getClass().getSimpleName() : message;
      Throwable inner = cause.getCause();
      if ((inner == null || !message.equals(inner.toString())) && !words.contains(own)) {
        words.add(own);
      }
    }
    return String.join(": ", words);
  }
}
