import org.jspecify.annotations.NullMarked;

/** Traces and metrics. Start at {@link dev.muster.opentelemetry.Telemetry}. */
@NullMarked
// OpenTelemetry's jars name their modules, but have no descriptors.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"})
module dev.muster.opentelemetry {
  requires transitive dev.muster.orchestration;
  requires transitive io.opentelemetry.api;
  requires io.opentelemetry.context;
  requires org.slf4j;

  exports dev.muster.opentelemetry;
}
