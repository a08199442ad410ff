package dev.muster.langchain4j.tools.internal;

import static java.util.Objects.requireNonNull;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.service.tool.AiServiceTool;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolService;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A tool that the model may ask for.
 *
 * @param pathArguments those of its parameters that name files
 * @param preview adds to a call what it would change
 */
public record ToolDefinition(
    ToolKind kind,
    ToolSpecification specification,
    ToolExecutor executor,
    List<String> pathArguments,
    Optional<Preview> preview) {
  /** Looks at the files and changes none. May block. */
  public interface Preview {
    ToolCall of(ToolCall call, Path folder, ToolArguments arguments) throws IOException;
  }

  public ToolDefinition {
    requireNonNull(kind, "kind");
    requireNonNull(specification, "specification");
    requireNonNull(executor, "executor");
  }

  public static ToolDefinition specified(
      ToolKind kind, ToolSpecification specification, ToolExecutor executor, List<String> paths) {
    requireParameters(paths, List.of(specification));
    return new ToolDefinition(kind, specification, executor, paths, Optional.empty());
  }

  public ToolDefinition previewedBy(Preview other) {
    return new ToolDefinition(kind, specification, executor, pathArguments, Optional.of(other));
  }

  /** One for each {@code @Tool} method. */
  public static List<ToolDefinition> annotated(ToolKind kind, Object object, List<String> paths) {
    requireNonNull(object, "object");
    List<AiServiceTool> found;
    try {
      found = ToolService.findTools(object);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    requireParameters(paths, found.stream().map(AiServiceTool::toolSpecification).toList());
    return found.stream()
        .map(
            tool ->
                new ToolDefinition(
                    kind, tool.toolSpecification(), tool.toolExecutor(), paths, Optional.empty()))
        .toList();
  }

  List<String> required() {
    JsonObjectSchema parameters = specification.parameters();
    return parameters == null ? List.of() : parameters.required();
  }

  /** A misspelt name would hide every path from the policy. */
  private static void requireParameters(List<String> paths, List<ToolSpecification> tools) {
    List<String> known =
        tools.stream()
            .filter(tool -> tool.parameters() != null)
            .flatMap(tool -> tool.parameters().properties().keySet().stream())
            .distinct()
            .toList();
    for (String path : paths) {
      if (!known.contains(path)) {
        throw new IllegalArgumentException(
            "the path argument '"
                + path
                + "' is not among the parameters "
                + known
                + "; a method's have names only with @P(name = …) or javac -parameters");
      }
    }
  }
}
