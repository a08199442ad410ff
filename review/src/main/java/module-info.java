import org.jspecify.annotations.NullMarked;

/** Many reviewers, one verdict. Start at {@link dev.muster.review.ReviewPanel}. */
@NullMarked
@SuppressWarnings("module") // The friend below is built after this module.
// Open, because Jackson reads and writes its stored records by reflection.
open module dev.muster.review {
  requires transitive dev.muster.core;
  requires com.fasterxml.jackson.databind;
  requires org.commonmark;
  requires org.slf4j;

  exports dev.muster.review;
  exports dev.muster.review.change.domain;
  exports dev.muster.review.change.spi;
  exports dev.muster.review.finding.domain;
  exports dev.muster.review.panel.domain;
  exports dev.muster.review.finding.internal.domain to
      dev.muster.orchestration;
}
