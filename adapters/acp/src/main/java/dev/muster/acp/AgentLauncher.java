package dev.muster.acp;

import dev.muster.core.MusterException;
import dev.muster.core.process.internal.Environments;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.process.internal.Programs;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Starts an agent's processes, with the options that its builder was given. */
record AgentLauncher(
    List<String> command,
    Optional<AgentProfile> profile,
    Map<String, String> variables,
    boolean inheritEnvironment,
    List<McpServer> mcpServers,
    Duration handshakeTimeout,
    Duration closeGrace,
    Optional<BiConsumer<AcpAgent.Direction, String>> wireTap) {

  Map<String, String> environment(Set<String> privateVariables) {
    Map<String, String> environment = Environments.inherited(privateVariables);
    if (!inheritEnvironment) {
      environment.clear();
    }
    environment.putAll(variables);
    return environment;
  }

  Path findAgent() {
    try {
      return find(command.get(0), "the agent's program");
    } catch (MusterException missing) {
      throw KnownAgent.startedBy(command.subList(0, 1))
          .map(known -> new MusterException(missing.getMessage() + known.howToInstall()))
          .orElse(missing);
    }
  }

  Path find(String program, String what) {
    Map<String, String> search = Environments.inherited();
    search.putAll(variables);
    return Programs.find(program, search).orElseThrow(() -> missing(program, what));
  }

  private static MusterException missing(String program, String what) {
    String problem =
        program.contains("/") || program.contains("\\")
            ? "is not an executable file; check the path"
            : "was not found on the PATH; install it, or give its full path";
    return new MusterException(what + " " + Excerpts.line(program, 200) + " " + problem);
  }

  /** Blocks. Tells of each temporary file that it makes, for the caller to delete. */
  ProcessTree start(ProcessCommand processCommand, Path folder, Consumer<Path> made) {
    Path program = findAgent();
    if (!Files.isDirectory(folder)) {
      throw new MusterException("cannot start " + this + ": there is no folder " + folder);
    }
    try {
      ProcessCommand ready = processCommand.withFilesWritten(made);
      List<String> arguments = ready.command().subList(1, ready.command().size());
      return ProcessTree.start(program, arguments, folder, ready.environment());
    } catch (IOException e) {
      throw new MusterException("cannot start " + this + ": " + e.getMessage(), e);
    }
  }

  /** The program as the host named it. The rest may hold secrets. */
  @Override
  public String toString() {
    return Excerpts.line(command.get(0), 200);
  }
}
