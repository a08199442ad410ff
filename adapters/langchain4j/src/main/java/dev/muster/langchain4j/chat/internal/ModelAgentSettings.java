package dev.muster.langchain4j.chat.internal;

import dev.muster.langchain4j.tools.internal.Toolbox;
import java.time.Duration;

/** What all of an agent's sessions share. */
public record ModelAgentSettings(
    ModelClient model,
    Toolbox toolbox,
    int maxRequests,
    int maxContext,
    int retries,
    Duration firstWait) {}
