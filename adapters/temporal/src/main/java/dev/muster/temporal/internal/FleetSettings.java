package dev.muster.temporal.internal;

import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.Optional;
import java.util.function.Consumer;

/** What a fleet's builder was given. */
public record FleetSettings(
    String address,
    String namespace,
    String queue,
    Optional<String> remote,
    int historyLimit,
    Consumer<WorkflowServiceStubsOptions.Builder> connection) {}
