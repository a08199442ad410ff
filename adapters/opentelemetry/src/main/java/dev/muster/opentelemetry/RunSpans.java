package dev.muster.opentelemetry;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The spans of one stretch of a run: from its start, resume or follow-up until it ends or is let
 * go.
 */
final class RunSpans {
  private record CheckKey(String gate, boolean clean) {}

  private final OpenSpan run;
  private final RunSpec spec;
  private final Map<String, MemberTurn.Purpose> purposes = new HashMap<>();
  private final Map<CheckKey, OpenSpan> checks = new HashMap<>();

  /** The latest that had a span here. */
  private int iteration;

  RunSpans(OpenSpan run, String id, RunSpec spec) {
    this.run = run;
    this.spec = spec;
    run.set("muster.run.id", id)
        .set("muster.team.mode", Operation.label(spec.team().mode()))
        .text("muster.run.goal", spec.goal());
  }

  OpenSpan span() {
    return run;
  }

  /** The iteration that is under way, or else the run. */
  OpenSpan current() {
    return run.child(Operation.ITERATION).orElse(run);
  }

  Context parentOfReview() {
    return Optional.ofNullable(checks.get(new CheckKey(RunSpec.Check.REVIEW.name(), false)))
        .orElseGet(this::current)
        .context();
  }

  Optional<MemberTurn.Purpose> purpose(String member) {
    return Optional.ofNullable(purposes.get(member));
  }

  void take(RunEvent event, Instant at) {
    if (event instanceof RunEvent.IterationStarted e) {
      startIteration(e.iteration(), at);
    } else if (event instanceof RunEvent.IterationEnded e) {
      endIteration(e, at);
    } else if (event instanceof RunEvent.MemberTurnRequested e) {
      purposes.put(e.member(), e.purpose());
      if (e.purpose() != MemberTurn.Purpose.SUMMARY) {
        joinIteration(e.iteration(), at);
      }
    } else if (event instanceof RunEvent.SetupStarted e) {
      run.start(List.of(e.command(), e.owner()), SpanFactory.Subject.of(Operation.SETUP, ""), at)
          .text("muster.check.name", e.command());
    } else if (event instanceof RunEvent.SetupEnded e) {
      run.child(List.of(e.command(), e.owner()))
          .ifPresent(setup -> endCheck(setup, e.result(), !e.result().passed(), at));
    } else if (event instanceof RunEvent.GateStarted e) {
      startCheck(e, at);
    } else if (event instanceof RunEvent.GateEnded e) {
      // A check that fails has given its answer. One that could not run has not.
      Optional.ofNullable(checks.remove(new CheckKey(e.gate(), e.clean().isPresent())))
          .ifPresent(
              check -> {
                // What the panel spent has been counted on its reviewers' turns.
                e.result().usage().filter(any -> !isPanel(e.gate())).ifPresent(check::spent);
                endCheck(check, e.result(), e.result().trouble().isPresent(), at);
              });
    } else if (event instanceof RunEvent.RunEnded e) {
      end(e, at);
    } else if (event instanceof RunEvent.RunRewound) {
      run.child(Operation.ITERATION).ifPresent(open -> open.abandon(OpenSpan.INTERRUPTED, at));
      run.event("muster.rewound", at);
    } else {
      eventName(event).ifPresent(name -> run.event(name, at));
    }
  }

  private static Optional<String> eventName(RunEvent event) {
    return Optional.ofNullable(
        Map.<Class<?>, String>of(
                RunEvent.RunPaused.class, "muster.paused",
                RunEvent.RunResumed.class, "muster.resumed",
                RunEvent.FollowUpRequested.class, "muster.follow_up",
                RunEvent.UsageWaitStarted.class, "muster.usage_wait.started",
                RunEvent.UsageWaitEnded.class, "muster.usage_wait.ended",
                RunEvent.CollisionFound.class, "muster.collision")
            .get(event.getClass()));
  }

  private void startIteration(int number, Instant at) {
    iteration = number;
    run.start(Operation.ITERATION, SpanFactory.Subject.of(Operation.ITERATION, ""), at)
        .set("muster.iteration", number);
  }

  /** A resumed run goes on in the middle of an iteration. */
  private void joinIteration(int number, Instant at) {
    if (number > iteration) {
      startIteration(number, at);
    }
  }

  private void endIteration(RunEvent.IterationEnded e, Instant at) {
    joinIteration(e.iteration(), at);
    run.child(Operation.ITERATION)
        .ifPresent(
            open -> {
              if (e.stalled()) {
                open.stalled("no_progress");
              }
              open.end(
                  Operation.label(e.verdict()),
                  e.verdict() == RunEvent.IterationVerdict.FAILED,
                  String.join("; ", e.reasons()),
                  at);
            });
  }

  /** A gate's name is its command, so without text it is known by its place. */
  private void startCheck(RunEvent.GateStarted e, Instant at) {
    joinIteration(e.iteration(), at);
    int index =
        e.clean()
            .map(RunEvent.CleanRun::gate)
            .orElseGet(
                () -> spec.gates().stream().map(RunSpec.Check::name).toList().indexOf(e.gate()));
    CheckKey key = new CheckKey(e.gate(), e.clean().isPresent());
    OpenSpan check =
        (e.iteration() == 0 ? run : current())
            .start(key, SpanFactory.Subject.of(Operation.CHECK, ""), at)
            .set("muster.check.index", index)
            .set("muster.check.clean", e.clean().isPresent())
            .text("muster.check.name", e.gate());
    checks.put(key, check);
  }

  private boolean isPanel(String gate) {
    return gate.equals(RunSpec.Check.REVIEW.name()) && spec.gates().contains(RunSpec.Check.REVIEW);
  }

  private static void endCheck(OpenSpan check, CheckResult result, boolean failed, Instant at) {
    String outcome =
        result.trouble().map(Operation::label).orElse(result.passed() ? "passed" : "failed");
    check.text("muster.check.output", result.output()).end(outcome, failed, result.summary(), at);
  }

  private void end(RunEvent.RunEnded e, Instant at) {
    boolean failed =
        switch (e.outcome()) {
          case COMPLETED, CANCELLED, BLOCKED -> false;
          case STALLED, MAX_ITERATIONS, FAILED, BUDGET_EXHAUSTED, USAGE_LIMITED -> true;
        };
    // Not every iteration gets a verdict before the run ends.
    run.child(Operation.ITERATION).ifPresent(open -> open.abandon(e.outcome().label(), at));
    run.end(e.outcome().label(), failed, e.reason(), at);
  }
}
