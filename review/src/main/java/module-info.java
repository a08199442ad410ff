import org.jspecify.annotations.NullMarked;

/** Many reviewers, one verdict. Start at {@link dev.muster.review.ReviewPanel}. */
@NullMarked
module dev.muster.review {
  requires transitive dev.muster.core;
  requires com.fasterxml.jackson.core;
  requires org.slf4j;

  exports dev.muster.review;
  exports dev.muster.review.change.domain;
  exports dev.muster.review.change.spi;
  exports dev.muster.review.finding.domain;
  exports dev.muster.review.panel.domain;

  // For the journal's codec, which is core's, to reach the records behind the interfaces.
  opens dev.muster.review.finding.domain to
      dev.muster.core;
}
