package dev.muster.langchain4j.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.langchain4j.tools.internal.CheckedToolCall;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Calls the file tools in a folder, with no model and no policy in the way. */
final class FileToolsFixture {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Toolbox TOOLS = new Toolbox(new FileTools(2000).definitions(), 2000);

  private final Path folder;

  FileToolsFixture(Path folder) {
    this.folder = folder;
  }

  /** What the model would be told. The arguments after the path are names and values. */
  String call(String tool, String path, Object... more) {
    ObjectNode arguments = MAPPER.createObjectNode().put("path", path);
    for (int i = 0; i < more.length; i += 2) {
      arguments.set((String) more[i], MAPPER.valueToTree(more[i + 1]));
    }
    CheckedToolCall call =
        TOOLS.check(
            "1", ToolExecutionRequest.builder().name(tool).arguments(arguments.toString()).build());
    assertThat(call.problem()).isEmpty();
    VirtualScheduler time = new VirtualScheduler();
    try {
      return TOOLS.run(call, AgentContext.builder("ann", folder, time, time).build()).text();
    } catch (RuntimeException e) {
      return "Error: " + TOOLS.failure(e).text();
    }
  }

  String edit(String path, String oldText, String newText) {
    return call("edit_file", path, "old_text", oldText, "new_text", newText);
  }

  String write(String path, String content) {
    return call("write_file", path, "content", content);
  }

  String search(String pattern, Object... more) {
    return call(
        "search_files",
        ".",
        Stream.concat(Stream.of("pattern", pattern), Stream.of(more)).toArray());
  }

  Path put(String path, String text) throws IOException {
    return put(path, text.getBytes(UTF_8));
  }

  Path put(String path, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    return Files.write(folder.resolve(path), bytes);
  }
}
