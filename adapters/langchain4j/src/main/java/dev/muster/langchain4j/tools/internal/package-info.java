/** Checks and runs a model's tool calls. Not API. */
@org.jspecify.annotations.NullMarked
package dev.muster.langchain4j.tools.internal;
