package dev.muster.fakes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** The tool behind {@link Script#write}. */
final class FileWrite {
  private FileWrite() {}

  static Script script(String id, String path, String content) {
    ToolCall call =
        ToolCall.of(id, ToolKind.EDIT, "write " + path).withPaths(List.of(path)).withInput(content);
    Script write = Script.empty().then(new Step.Block(folder -> write(id, folder, path, content)));
    return Script.empty()
        .emit(new AgentEvent.ToolStarted(call))
        .ask(call, write, ended(id, false, "permission denied"));
  }

  private static Script write(String id, Path folder, String path, String content) {
    try {
      Path file = folder.resolve(path);
      Path parent = file.getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      Files.writeString(file, content, UTF_8);
      return ended(id, true, "wrote " + path);
    } catch (IOException | InvalidPathException e) {
      return ended(id, false, "could not write " + path + ": " + e);
    }
  }

  private static Script ended(String id, boolean succeeded, String output) {
    return Script.empty().emit(new AgentEvent.ToolEnded(id, succeeded, output));
  }
}
