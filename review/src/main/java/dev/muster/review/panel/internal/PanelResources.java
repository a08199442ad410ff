package dev.muster.review.panel.internal;

import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.process.internal.ProcessRecords;
import dev.muster.core.session.internal.SessionRegistry;
import dev.muster.review.change.spi.DiffStore;
import java.util.Optional;

/**
 * What all the reviews of one panel share.
 *
 * @param inCheckouts whether reviewers work in the checkouts, and not in the change's folder
 * @param processes where reviewers' processes are noted, if the panel has a state folder
 */
public record PanelResources(
    Engine engine,
    SessionRegistry sessions,
    DiffStore diffs,
    Checkouts checkouts,
    boolean inCheckouts,
    Optional<ProcessRecords> processes) {}
