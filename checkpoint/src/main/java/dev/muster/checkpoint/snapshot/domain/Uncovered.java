package dev.muster.checkpoint.snapshot.domain;

/** A path whose content was not captured, and that a rewind therefore never writes or deletes. */
public record Uncovered(String path, PathContent.Kind why) {}
