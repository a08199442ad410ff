import org.jspecify.annotations.NullMarked;

/** Checkpoints and rewind. Start at {@link dev.muster.checkpoint.Checkpoints}. */
@NullMarked
// The diff library's manifest names it, so that name is stable. The friend is built later.
@SuppressWarnings({"requires-automatic", "module"})
// Open, because Jackson reads and writes its stored records by reflection.
open module dev.muster.checkpoint {
  requires transitive dev.muster.core;
  requires static transitive org.jspecify;
  requires io.github.javadiffutils;
  requires org.slf4j;

  exports dev.muster.checkpoint;
  exports dev.muster.checkpoint.rewind.domain;
  exports dev.muster.checkpoint.rewind.spi;
  exports dev.muster.checkpoint.snapshot.domain;
  exports dev.muster.checkpoint.snapshot.spi;
  exports dev.muster.checkpoint.apply.internal to
      dev.muster.orchestration;
  exports dev.muster.checkpoint.internal to
      dev.muster.orchestration;
}
