package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What the scripted model does next. */
sealed interface ModelReply {
  /** Answers, which ends the turn. */
  record Text(String text) implements ModelReply {}

  /** Calls one of the agent's tools, whether or not it was offered. */
  record Call(String tool, ObjectNode arguments) implements ModelReply {}

  /** Streams the start of an answer. Then the stream is cut, or silent until the server closes. */
  record Unfinished(String text, boolean cut) implements ModelReply {}

  /** Answers with an HTTP error. */
  record Failure(int status, String message) implements ModelReply {}
}
