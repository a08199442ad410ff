/** A session's requests to a model, and what becomes of its answers. Not API. */
@org.jspecify.annotations.NullMarked
package dev.muster.langchain4j.chat.internal;
