package dev.muster.opentelemetry;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.MusterEvent;
import dev.muster.orchestration.run.domain.RunEvent;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One Muster's listener. It finds each span's parent, and holds only what is under way. It gets one
 * event at a time, and so needs no lock.
 */
final class SpanRecorder implements Consumer<MusterEvent> {
  /** A call's work nearly always begins or ends, but a chat's queue may be held for good. */
  private static final int MAX_CALLS = 10_000;

  private record CallKey(String id, Optional<String> turn) {}

  private record Call(Context context, Instant at) {}

  private final SpanFactory factory;
  private final StoredTraces traces;
  private final Map<CallKey, Call> calls = new LinkedHashMap<>();
  private final Map<String, RunSpans> runs = new HashMap<>();
  private final Map<String, ReviewSpans> reviews = new HashMap<>();

  /** By session. */
  private final Map<String, TurnSpans> turns = new HashMap<>();

  SpanRecorder(SpanFactory factory, StoredTraces traces) {
    this.factory = factory;
    this.traces = traces;
  }

  @Override
  public void accept(MusterEvent event) {
    if (event instanceof MusterEvent.FromRun e) {
      take(e);
    } else if (event instanceof MusterEvent.FromSession e) {
      take(e);
    } else if (event instanceof MusterEvent.FromReview e) {
      take(e);
    } else if (event instanceof MusterEvent.Called e && e.context() instanceof Context context) {
      calls.put(new CallKey(e.id(), e.turn()), new Call(context, e.at()));
      if (calls.size() > MAX_CALLS) {
        calls.remove(calls.keySet().iterator().next());
      }
    } else if (event instanceof MusterEvent.Released e) {
      calls.remove(new CallKey(e.id(), Optional.empty()));
      Stream.concat(
              Stream.ofNullable(runs.remove(e.id())).map(RunSpans::span),
              Stream.ofNullable(turns.remove(e.id())).map(TurnSpans::span))
          .forEach(span -> span.abandon(OpenSpan.INTERRUPTED, e.at()));
    } else if (event instanceof MusterEvent.Missed) {
      // Any end may be among the lost events. What goes on gets a new span with its next one.
      abandonAll(OpenSpan.UNKNOWN, event.at());
    } else if (event instanceof MusterEvent.Closed) {
      abandonAll(OpenSpan.INTERRUPTED, event.at());
    }
  }

  private void abandonAll(String outcome, Instant at) {
    turns.values().forEach(turn -> turn.span().abandon(outcome, at));
    reviews.values().forEach(review -> review.span().abandon(outcome, at));
    runs.values().forEach(run -> run.span().abandon(outcome, at));
    turns.clear();
    reviews.clear();
    runs.clear();
  }

  /** Work that no call began has no parent, whatever context this thread happens to have. */
  private Call takeCall(String id, Optional<String> turn, Instant otherwise) {
    Call call = calls.remove(new CallKey(id, turn));
    return call == null ? new Call(Context.root(), otherwise) : call;
  }

  private void take(MusterEvent.FromRun from) {
    RunSpans run = runs.computeIfAbsent(from.run(), id -> startRun(from));
    run.take(from.event(), from.at());
    if (!run.span().isOpen()) {
      runs.remove(from.run());
    }
  }

  private RunSpans startRun(MusterEvent.FromRun from) {
    Context caller = takeCall(from.run(), Optional.empty(), from.at()).context();
    Optional<Context> first =
        from.event() instanceof RunEvent.RunStarted ? Optional.empty() : traces.find(from.run());
    OpenSpan span =
        factory.start(
            SpanFactory.Subject.of(Operation.RUN, from.spec().team().name()),
            first.map(stored -> caller.with(Span.fromContext(stored))).orElse(caller),
            first.isPresent() ? caller : Context.root(),
            from.at());
    if (first.isEmpty()) {
      traces.store(from.run(), span.context(), from.at());
    }
    return new RunSpans(span, from.run(), from.spec());
  }

  /** A fleet's worker has a run's turns and reviews, and not the run. */
  private Context inRun(String id, Function<RunSpans, Context> place) {
    return Optional.ofNullable(runs.get(id))
        .map(place)
        .or(() -> traces.find(id))
        .orElse(Context.root());
  }

  private void take(MusterEvent.FromSession from) {
    // Not only at its start: an agent may have outlived the host that began its turn.
    TurnSpans.atWork(from.event()).ifPresent(turn -> joinTurn(from, turn));
    TurnSpans turn = turns.get(from.session());
    if (turn == null || !turn.take(from.event(), from.at())) {
      countWithoutSpan(from);
    } else if (!turn.span().isOpen()) {
      turns.remove(from.session());
    }
  }

  private void joinTurn(MusterEvent.FromSession from, String turn) {
    TurnSpans before = turns.get(from.session());
    if (before != null) {
      if (before.turn().equals(turn)) {
        return;
      }
      before.span().abandon(OpenSpan.UNKNOWN, from.at());
    }
    OpenSpan span =
        factory
            .start(subject(from), parentOfTurn(from, turn), Context.root(), from.at())
            .set("gen_ai.conversation.id", from.session())
            .set("muster.turn.id", turn);
    from.run().ifPresent(run -> span.set("muster.run.id", run));
    from.run()
        .filter(run -> from.review().isEmpty())
        .map(runs::get)
        .flatMap(run -> run.purpose(from.name()))
        .ifPresent(purpose -> span.set("muster.turn.purpose", Operation.label(purpose)));
    turns.put(from.session(), new TurnSpans(turn, span));
  }

  private Context parentOfTurn(MusterEvent.FromSession from, String turn) {
    if (from.review().isPresent()) {
      return review(from.review().get(), from.run(), from.at())
          .reviewer(from.name(), from.at())
          .context();
    }
    return from.run()
        .map(run -> inRun(run, spans -> spans.current().context()))
        .orElseGet(() -> takeCall(from.session(), Optional.of(turn), from.at()).context());
  }

  /** A chat's name has its id in it. */
  private static SpanFactory.Subject subject(MusterEvent.FromSession from) {
    boolean chat = from.run().isEmpty() && from.review().isEmpty();
    return new SpanFactory.Subject(Operation.TURN, chat ? "chat" : from.name(), from.model());
  }

  /**
   * Usage may follow its turn's end, and a turn may end that another host began. A prompt that was
   * withdrawn from the queue ends as aborted, and is no turn.
   */
  private void countWithoutSpan(MusterEvent.FromSession from) {
    Instruments instruments = factory.instruments();
    if (from.event() instanceof SessionEvent.UsageReported e) {
      instruments.spent(
          e.usage(), Operation.TURN, factory.attributes(subject(from), true), Context.root());
    } else if (from.event() instanceof SessionEvent.TurnEnded e) {
      calls.remove(new CallKey(from.session(), Optional.of(e.turn())));
      if (e.outcome() != TurnOutcome.ABORTED) {
        Attributes turn = factory.attributes(subject(from), true);
        instruments.ended(e.outcome().label(), turn, Context.root());
        TurnSpans.stall(e.outcome())
            .ifPresent(kind -> instruments.stalled(kind, turn, Context.root()));
      }
    }
  }

  private void take(MusterEvent.FromReview from) {
    ReviewSpans review = review(from.review(), from.run(), from.at());
    review.take(from);
    if (!review.span().isOpen()) {
      reviews.remove(from.review());
    }
  }

  private ReviewSpans review(String id, Optional<String> run, Instant at) {
    return reviews.computeIfAbsent(id, any -> startReview(id, run, at));
  }

  private ReviewSpans startReview(String id, Optional<String> run, Instant at) {
    Call call = takeCall(id, Optional.empty(), at);
    Context parent = run.map(of -> inRun(of, RunSpans::parentOfReview)).orElse(call.context());
    return new ReviewSpans(
        factory
            .start(SpanFactory.Subject.of(Operation.REVIEW, ""), parent, Context.root(), call.at())
            .set("muster.review.id", id));
  }
}
