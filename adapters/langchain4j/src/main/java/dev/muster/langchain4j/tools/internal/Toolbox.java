package dev.muster.langchain4j.tools.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.exception.ToolErrorVisibleToLlm;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** An agent's tools: describes a call for the policy, and runs it. Thread-safe. */
public final class Toolbox {
  private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");

  private final Map<String, ToolDefinition> definitions = new LinkedHashMap<>();
  private final int outputLimit;

  public Toolbox(List<ToolDefinition> all, int outputLimit) {
    this.outputLimit = outputLimit;
    for (ToolDefinition tool : all) {
      if (definitions.put(tool.specification().name(), tool) != null) {
        throw new IllegalArgumentException(
            "two tools are named '" + tool.specification().name() + "'; rename one");
      }
    }
  }

  public Toolbox withoutTools() {
    return new Toolbox(List.of(), outputLimit);
  }

  public List<ToolSpecification> specifications() {
    return definitions.values().stream().map(ToolDefinition::specification).toList();
  }

  /** A call's title starts with the tool's name, by which a stored one is known again. */
  public CheckedToolCall check(String id, ToolExecutionRequest asked) {
    ToolExecutionRequest request = asked.toBuilder().arguments(arguments(asked)).build();
    String name = ModelExcerpts.line(requireNonNullElse(request.name(), ""), 100);
    ToolDefinition tool = definitions.get(request.name());
    ToolKind kind = tool == null ? ToolKind.OTHER : tool.kind();
    List<String> paths = List.of();
    Optional<String> problem = Optional.empty();
    if (tool == null) {
      problem =
          Optional.of("there is no tool '" + name + "'; the tools are " + definitions.keySet());
    } else {
      try {
        paths = paths(tool, ToolArguments.parse(request.arguments()));
      } catch (IllegalArgumentException e) {
        problem = Optional.of(String.valueOf(e.getMessage()));
      }
    }
    String title = ModelExcerpts.line(name + " " + String.join(", ", paths), 200);
    ToolCall description =
        ToolCall.of(id, kind, title).withPaths(paths).withInput(request.arguments());
    return new CheckedToolCall(request, description, problem);
  }

  /** For a call that has no problem: a way to see what it would change, if its tool has one. */
  public Optional<Callable<CheckedToolCall>> preview(CheckedToolCall call, Path folder) {
    ToolExecutionRequest request = call.request();
    return requireNonNull(definitions.get(request.name()))
        .preview()
        .map(
            preview ->
                () ->
                    new CheckedToolCall(
                        request,
                        preview.of(
                            call.description(), folder, ToolArguments.parse(request.arguments())),
                        call.problem()));
  }

  /** Runs a call that has no problem. Blocks, and throws what the tool throws. */
  public ToolResult run(CheckedToolCall call, AgentContext session) {
    InvocationContext invocation =
        InvocationContext.builder()
            .invocationId(UUID.randomUUID())
            .chatMemoryId(session)
            .invocationParameters(new InvocationParameters())
            .timestamp(session.scheduler().now())
            .build();
    ToolExecutionResult result =
        requireNonNull(definitions.get(call.request().name()))
            .executor()
            .executeWithContext(call.request(), invocation);
    String text =
        result.resultContents().stream()
            .map(part -> part instanceof TextContent words ? words.text() : "[not text; left out]")
            .collect(joining("\n"));
    return new ToolResult(!result.isError(), ModelExcerpts.ends(text, outputLimit));
  }

  public ToolResult failure(Throwable error) {
    Throwable cause = error;
    while (cause instanceof ToolExecutionException
        && !(cause instanceof ToolErrorVisibleToLlm)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    String words =
        cause instanceof ToolErrorVisibleToLlm visible
            ? visible.messageForLlm()
            : cause.getMessage();
    return ToolResult.failure(
        ModelExcerpts.ends(
            requireNonNullElse(words, cause.getClass().getSimpleName()), outputLimit));
  }

  /**
   * An answer as it can be sent back. A server refuses every later request if one of its calls has
   * a malformed name or arguments.
   */
  public AiMessage sendable(AiMessage answer) {
    return answer.toBuilder()
        .toolExecutionRequests(answer.toolExecutionRequests().stream().map(this::sendable).toList())
        .build();
  }

  private ToolExecutionRequest sendable(ToolExecutionRequest request) {
    String name = requireNonNullElse(request.name(), "");
    String arguments = arguments(request);
    try {
      var unused = ToolArguments.parse(arguments);
    } catch (IllegalArgumentException e) {
      arguments = "{}";
    }
    return request.toBuilder()
        .name(definitions.containsKey(name) || NAME.matcher(name).matches() ? name : "unknown")
        .arguments(arguments)
        .build();
  }

  private static List<String> paths(ToolDefinition tool, ToolArguments arguments) {
    for (String name : tool.required()) {
      if (!arguments.has(name)) {
        throw new IllegalArgumentException("the argument '" + name + "' is missing");
      }
    }
    return tool.pathArguments().stream().flatMap(name -> arguments.paths(name).stream()).toList();
  }

  private static String arguments(ToolExecutionRequest request) {
    return request.arguments() == null || request.arguments().isBlank()
        ? "{}"
        : request.arguments();
  }
}
