package dev.muster.langchain4j;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the scripted server does with one request. Stop reasons are in OpenAI's words. */
record Reply(int status, String text, List<Use> uses, String stop, End end, String thought) {
  record Use(String name, String arguments) {}

  enum End {
    WHOLE,
    /** The response ends in good order, after the text. */
    EARLY,
    /** The connection drops after the text. */
    DROPPED,
    /** An event says that the server is overloaded. */
    OVERLOADED,
    /** Nothing follows the text, until the client hangs up. */
    HANGS,
    /** Not even headers are sent. */
    SILENT
  }

  static Reply says(String text) {
    return new Reply(200, text, List.of(), "stop", End.WHOLE, "");
  }

  /** The arguments' single quotes stand for double ones. */
  static Reply calls(String name, String arguments) {
    return says("").and(name, arguments);
  }

  static Reply error(int status, String message) {
    return new Reply(status, message, List.of(), "", End.WHOLE, "");
  }

  Reply and(String name, String arguments) {
    Use use = new Use(name, arguments.replace('\'', '"'));
    return new Reply(
        status,
        text,
        Stream.concat(uses.stream(), Stream.of(use)).toList(),
        "tool_calls",
        end,
        thought);
  }

  Reply stopping(String reason) {
    return new Reply(status, text, uses, reason, end, thought);
  }

  Reply ending(End how) {
    return new Reply(status, text, uses, stop, how, thought);
  }

  /** Only Anthropic's protocol carries it, with the signature "signed". */
  Reply after(String thinking) {
    return new Reply(status, text, uses, stop, end, thinking);
  }

  /** The text in pieces of whole characters. */
  List<String> pieces() {
    return Pattern.compile("(?s).{1,7}").matcher(text).results().map(m -> m.group()).toList();
  }
}
