/** The tools with which a model reads and edits its workspace. Not API. */
@org.jspecify.annotations.NullMarked
package dev.muster.langchain4j.files.internal;
