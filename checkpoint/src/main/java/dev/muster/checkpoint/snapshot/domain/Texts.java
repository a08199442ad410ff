package dev.muster.checkpoint.snapshot.domain;

import java.util.Optional;

/**
 * Stored objects as text, with one character for each byte so that no charset can alter them. An id
 * fixes its content, so these are functions for a machine's purposes.
 */
public interface Texts {
  /** Empty if the object is binary, or too long to compare by lines. */
  Optional<String> read(ObjectId id);

  /** The id of this content, which can be read from then on. */
  ObjectId keep(String raw);

  /** Raw text as a person would read it. */
  String readable(String raw);
}
