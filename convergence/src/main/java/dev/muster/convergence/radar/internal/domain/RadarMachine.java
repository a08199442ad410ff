package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.machine.internal.Immutable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns pictures into stored collisions, and decides who is nudged about what. Every step has one
 * effect, its {@link Reply}.
 *
 * <p>A nudge is raised only when its session can take it, so that it is never out of date and one
 * nudge covers every peer. It is stored before it is delivered, and stays pending until it is known
 * to have arrived.
 */
public final class RadarMachine {
  private final boolean nudgeOnSoft;

  public RadarMachine(boolean nudgeOnSoft) {
    this.nudgeOnSoft = nudgeOnSoft;
  }

  /** What is stored, and what was last seen. */
  public record State(Facts facts, Picture picture) {
    public RadarReport report() {
      return new Report(facts, picture, Optional.empty());
    }

    /** The report of a radar that cannot look, in which nothing is known. */
    public RadarReport blindReport(String reason) {
      return new Report(facts, Picture.EMPTY, Optional.of(reason));
    }
  }

  /** What the machine is told. */
  public sealed interface Input {}

  /**
   * A look has ended.
   *
   * @param left sessions that are gone for good
   * @param exhaustive whether every session that is not in the picture is gone too
   */
  public record Looked(Picture picture, Set<String> left, boolean exhaustive) implements Input {}

  /** A session can take a nudge now. A new one gets this id. */
  public record Offer(String session, String id) implements Input {}

  /** A nudge has arrived, or else has failed for the last time. */
  public record Ended(String session, String id, Optional<String> failure) implements Input {}

  /** A step is durable. After an {@link Offer}, this holds what to deliver. */
  public record Reply(Optional<Nudge> nudge) {}

  public Step<State, RadarEvent, Reply> next(State state, Input input, Instant now) {
    if (input instanceof Looked looked) {
      return looked(state.facts(), looked, now);
    } else if (input instanceof Offer offer) {
      return offer(state, offer);
    } else if (input instanceof Ended ended) {
      return ended(state, ended);
    }
    throw new AssertionError("the radar has no transition for " + input);
  }

  /** Whether an {@link Offer} to this session could come to anything. */
  public boolean owes(State state, String session) {
    return state.facts().pending().containsKey(session) || !untold(state, session).isEmpty();
  }

  private static Step<State, RadarEvent, Reply> looked(Facts before, Looked looked, Instant now) {
    Picture picture = looked.picture();
    Predicate<String> gone =
        session ->
            looked.left().contains(session)
                || picture.gone().containsKey(session)
                || (looked.exhaustive() && !picture.has(session));
    List<RadarEvent> events = new ArrayList<>();
    for (Collision stored : before.collisions()) {
      if (gone.test(stored.sessionA()) || gone.test(stored.sessionB())) {
        events.add(new RadarEvent.CollisionResolved(stored.sessionA(), stored.sessionB()));
      }
    }
    for (Nudge nudge : before.pending().values()) {
      if (gone.test(nudge.session())) {
        events.add(new RadarEvent.NudgeWithdrawn(nudge.session(), nudge.id()));
      }
    }
    Facts remaining = apply(before, events);
    for (Couple couple : picture.verdicts().keySet()) {
      update(couple, remaining.find(couple).map(Facts.Open::collision), picture, now)
          .ifPresent(events::add);
    }
    return step(new State(before, picture), events, Optional.empty());
  }

  private static Optional<RadarEvent> update(
      Couple couple, Optional<Collision> stored, Picture picture, Instant now) {
    List<Overlap> files = Report.files(couple, stored, picture);
    if (files.isEmpty()) {
      return stored.map(was -> new RadarEvent.CollisionResolved(couple.a(), couple.b()));
    }
    String signature = Marks.signature(files);
    if (stored.isEmpty()) {
      return Optional.of(
          new RadarEvent.CollisionFound(
              new Collision(couple.a(), couple.b(), files, signature, now, now)));
    }
    return stored
        .filter(was -> !was.signature().equals(signature))
        .map(
            was ->
                new RadarEvent.CollisionChanged(
                    new Collision(
                        couple.a(), couple.b(), files, signature, was.firstSeenAt(), now)));
  }

  private Step<State, RadarEvent, Reply> offer(State state, Offer offer) {
    List<RadarEvent> events = new ArrayList<>();
    Nudge pending = state.facts().pending().get(offer.session());
    if (pending != null) {
      if (pending.collisions().stream().anyMatch(collision -> stands(state.facts(), collision))) {
        return step(state, events, Optional.of(pending));
      }
      events.add(new RadarEvent.NudgeWithdrawn(pending.session(), pending.id()));
    }
    List<Collision> news =
        untold(new State(apply(state.facts(), events), state.picture()), offer.session());
    if (news.isEmpty()) {
      return step(state, events, Optional.empty());
    }
    Nudge nudge = new Nudge(offer.id(), offer.session(), news, NudgeText.of(offer.session(), news));
    events.add(new RadarEvent.NudgeRaised(nudge));
    return step(state, events, Optional.of(nudge));
  }

  private static Step<State, RadarEvent, Reply> ended(State state, Ended ended) {
    Nudge pending = state.facts().pending().get(ended.session());
    if (pending == null || !pending.id().equals(ended.id())) {
      return step(state, List.of(), Optional.empty());
    }
    RadarEvent event =
        ended.failure().isPresent()
            ? new RadarEvent.NudgeAbandoned(ended.session(), ended.id(), ended.failure().get())
            : new RadarEvent.NudgeDelivered(ended.session(), ended.id());
    return step(state, List.of(event), Optional.empty());
  }

  /** Whether any of what a nudge says of a collision is still so. */
  private static boolean stands(Facts facts, Collision warned) {
    return facts
        .find(Couple.of(warned))
        .filter(open -> open.collision().firstSeenAt().equals(warned.firstSeenAt()))
        .filter(
            open ->
                !Collections.disjoint(
                    new HashSet<>(Marks.of(open.collision().files())), Marks.of(warned.files())))
        .isPresent();
  }

  /** The session's collisions in which the latest look saw a spot that it has not been told of. */
  private List<Collision> untold(State state, String session) {
    List<Collision> news = new ArrayList<>();
    for (Facts.Open open : state.facts().open().values()) {
      if (open.collision().involves(session)) {
        List<Overlap> files =
            Immutable.without(
                state.picture().seen(Couple.of(open.collision())),
                file -> !file.isHot() && !nudgeOnSoft);
        if (!new HashSet<>(open.toldTo(session)).containsAll(Marks.of(files))) {
          news.add(Report.withFiles(open.collision(), files));
        }
      }
    }
    news.sort(Comparator.comparing(Couple::of));
    return news;
  }

  private static Step<State, RadarEvent, Reply> step(
      State from, List<RadarEvent> events, Optional<Nudge> nudge) {
    return new Step<>(
        new State(apply(from.facts(), events), from.picture()), events, List.of(new Reply(nudge)));
  }

  private static Facts apply(Facts facts, List<RadarEvent> events) {
    Facts next = facts;
    for (RadarEvent event : events) {
      next = next.apply(event);
    }
    return next;
  }
}
