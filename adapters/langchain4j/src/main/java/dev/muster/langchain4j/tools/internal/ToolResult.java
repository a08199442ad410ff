package dev.muster.langchain4j.tools.internal;

/** What a tool call came to, in words for the model. */
public record ToolResult(boolean succeeded, String text) {
  public static ToolResult failure(String cause) {
    return new ToolResult(false, cause);
  }
}
