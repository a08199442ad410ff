package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.UnknownIdException;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.json.internal.Json;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a request is refused, as RFC 9457 writes it. */
final class Problem extends RuntimeException {
  private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

  private final int status;
  private final Map<String, String> headers;

  Problem(int status, String detail) {
    this(status, detail, Map.of());
  }

  Problem(int status, String detail, Map<String, String> headers) {
    super(line(detail, 2000), null, false, false);
    this.status = status;
    this.headers = headers;
  }

  static Problem bad(String detail) {
    return new Problem(400, detail);
  }

  static Problem unknown(String kind, String name) {
    return new Problem(404, "there is no " + kind + " " + quote(name));
  }

  static Problem conflict(String detail) {
    return new Problem(409, detail);
  }

  static Problem busy(String detail) {
    return new Problem(503, detail, Map.of("Retry-After", "1"));
  }

  /** What the library threw, for a client. A fault of our own is logged, and not shown. */
  static Problem of(Throwable failure) {
    Throwable cause = failure.getCause();
    if (failure instanceof CompletionException && cause != null) {
      return of(cause);
    }
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof Problem problem) {
      return problem;
    }
    if (failure instanceof JournalException e) {
      return switch (e.kind()) {
        case HELD, FENCED, CONFLICT -> conflict(message);
        case UNAVAILABLE, CLOSED -> busy(message);
        default -> new Problem(500, message);
      };
    }
    if (failure instanceof UnknownIdException) {
      return new Problem(404, message);
    }
    if (failure instanceof IllegalArgumentException) {
      return bad(message);
    }
    if (failure instanceof CancellationException || failure instanceof RejectedExecutionException) {
      return busy("the host is shutting down");
    }
    if (failure instanceof MusterException || failure instanceof IllegalStateException) {
      return conflict(message);
    }
    LOG.warn("A request failed", failure);
    return new Problem(500, "the request met a fault in the server; see its log");
  }

  /** A client's words, fit to stand in a message. */
  static String quote(String text) {
    return "'" + line(text, 100) + "'";
  }

  /** The start of a text, on one line. */
  static String line(String text, int most) {
    int end = text.offsetByCodePoints(0, Math.min(most, text.codePointCount(0, text.length())));
    return text.substring(0, end).replaceAll("\\p{Cc}+", " ");
  }

  int status() {
    return status;
  }

  String detail() {
    return String.valueOf(getMessage());
  }

  Map<String, String> headers() {
    return headers;
  }

  JsonNode document() {
    return Json.object()
        .put("type", "about:blank")
        .put("title", HttpStatus.getMessage(status))
        .put("status", status)
        .put("detail", detail());
  }
}
