package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the kinds of event that no scripted run here gives rise to, too, to the description. */
class EventJsonTest {
  private static final Usage USAGE = Usage.of(1, 2).withCost(new BigDecimal("0.5"));

  private static final Map<Class<?>, Object> SAMPLES =
      Map.ofEntries(
          Map.entry(String.class, "text"),
          Map.entry(int.class, 1),
          Map.entry(long.class, 1L),
          Map.entry(boolean.class, true),
          Map.entry(Boolean.class, true),
          Map.entry(Instant.class, Instant.EPOCH),
          Map.entry(Duration.class, Duration.ofSeconds(1)),
          Map.entry(OptionalDouble.class, OptionalDouble.of(0.5)),
          Map.entry(Usage.class, USAGE),
          Map.entry(FailureCause.class, new FailureCause.EditedOutside(List.of("app.py"))),
          Map.entry(Budget.class, Budget.none()),
          Map.entry(Prompt.class, Prompt.of("text").withFile("app.py")),
          Map.entry(ToolCall.class, ToolCall.of("id", ToolKind.READ, "title")),
          Map.entry(Message.class, Message.of("turn", Message.Role.AGENT, "text")),
          Map.entry(
              CheckResult.class,
              CheckResult.fail("summary").withTrouble(CheckResult.Trouble.MISSING)),
          Map.entry(
              Evidence.class,
              Evidence.of(
                  List.of(),
                  List.of(
                      new CheckEvidence(
                          "make",
                          CheckEvidence.Status.FLAKY,
                          true,
                          true,
                          "summary",
                          List.of("Makefile"))),
                  List.of("Makefile"),
                  List.of(new CheckEdit("Makefile", false, "diff")),
                  List.of("app.py"))),
          Map.entry(RunSpec.class, RunSpec.builder(Teams.implementAndChallenge(), "goal").build()),
          Map.entry(
              ReviewReport.class,
              ReviewAggregator.builder()
                  .build()
                  .aggregate(List.of(ReviewerResult.of("security", "HIGH|a.py:1|Bad|Mend|bug")))));

  /** Only the library can make a finished turn, and every run has one. */
  static Stream<Class<?>> kinds() {
    return OpenApiDescriptionTest.storedKinds().stream()
        .filter(kind -> kind != RunEvent.MemberTurnEnded.class);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void fitsItsSchemaWithAndWithoutWhatIsOptional(Class<?> kind)
      throws ReflectiveOperationException {
    for (boolean full : List.of(true, false)) {
      Object sample = sample(kind, full);
      RunEvent event =
          sample instanceof SessionEvent e
              ? new RunEvent.MemberActivity("ann", e)
              : (RunEvent) sample;

      JsonNode json = EventJson.of(new LogEntry(event, Instant.EPOCH, Optional.empty(), 1, ""));

      Client.DESCRIPTION.check(Client.DESCRIPTION.component("RunEvent"), json);
    }
  }

  private static Object sample(Type type, boolean full) throws ReflectiveOperationException {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Object held = sample(arguments[arguments.length - 1], full);
      if (generic.getRawType().equals(Optional.class)) {
        return Optional.of(held).filter(present -> full);
      }
      return generic.getRawType().equals(Map.class) ? Map.of("key", held) : List.of(held);
    }
    Class<?> kind = (Class<?>) type;
    if (SAMPLES.containsKey(kind)) {
      return SAMPLES.get(kind);
    }
    if (kind.isEnum()) {
      return kind.getEnumConstants()[full ? 0 : kind.getEnumConstants().length - 1];
    }
    assertThat(kind).as("a type with no sample").isRecord();
    List<Object> values = new ArrayList<>();
    for (RecordComponent component : kind.getRecordComponents()) {
      values.add(sample(component.getGenericType(), full));
    }
    return kind.getConstructor(
            Stream.of(kind.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new))
        .newInstance(values.toArray());
  }
}
