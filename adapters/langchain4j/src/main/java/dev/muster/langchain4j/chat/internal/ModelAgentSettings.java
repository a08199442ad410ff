package dev.muster.langchain4j.chat.internal;

import dev.muster.langchain4j.tools.internal.Toolbox;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/** What all of an agent's sessions share. */
public record ModelAgentSettings(
    ModelClient model,
    List<String> models,
    OptionalInt contextWindow,
    Toolbox toolbox,
    int maxRequests,
    int maxContext,
    int retries,
    Duration firstWait) {}
