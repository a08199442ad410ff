package dev.muster.langchain4j.tools.internal;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.muster.core.turn.domain.ToolCall;
import java.util.Optional;

/**
 * A model's request for a tool, checked.
 *
 * @param description what the policy is shown
 * @param problem why it cannot be run, whatever the policy says
 */
public record CheckedToolCall(
    ToolExecutionRequest request, ToolCall description, Optional<String> problem) {}
