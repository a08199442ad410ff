package dev.muster.examples.interop;

/** What the scripted model does next. */
sealed interface ModelReply {
  /** Answers, which ends the turn. */
  record Text(String text) implements ModelReply {}

  /** Calls the agent's tool for writing a file: absolute, or relative to the agent's folder. */
  record Write(String path, String content) implements ModelReply {}

  /** Calls the agent's tool for running a shell command. */
  record Run(String command) implements ModelReply {}

  /** Streams the start of an answer, then nothing until the server is closed. */
  record Hang(String text) implements ModelReply {}
}
