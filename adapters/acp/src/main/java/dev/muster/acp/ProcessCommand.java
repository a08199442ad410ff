package dev.muster.acp;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The words and the whole environment of one process, and the files that it is to be given. */
record ProcessCommand(
    List<String> command, Map<String, String> environment, List<TemporaryFile> files) {
  ProcessCommand {
    command = List.copyOf(command);
    environment = Map.copyOf(environment);
    files = List.copyOf(files);
  }

  /** A file whose path goes in the variable, or after the option, with this name. */
  record TemporaryFile(String name, boolean isVariable, String extension, String content) {}

  /**
   * The same process, with what a leading {@code env} would set or clear already done, so that a
   * profile can read those variables and its own are not lost to them.
   */
  ProcessCommand withoutEnvArguments() {
    if (!command.get(0).matches("(.*/)?env")) {
      return this;
    }
    Map<String, String> variables = new HashMap<>(environment);
    int at = 1;
    for (; at < command.size() - 1; at++) {
      String word = command.get(at);
      if (word.matches("-i?|--ignore-environment")) {
        variables.clear();
      } else if (word.matches("-u|--unset")) {
        variables.remove(command.get(++at));
      } else if (word.matches("(?s)[^-=][^=]*=.*")) {
        String[] pair = word.split("=", 2);
        variables.put(pair[0], pair[1]);
      } else {
        break;
      }
    }
    List<String> words = new ArrayList<>(command);
    words.subList(1, at).clear();
    return new ProcessCommand(words, variables, files);
  }

  /** Writes the files, telling of each as it is made, and puts their paths in place. Blocks. */
  ProcessCommand withFilesWritten(Consumer<Path> made) throws IOException {
    List<String> words = new ArrayList<>(command);
    Map<String, String> variables = new HashMap<>(environment);
    for (TemporaryFile file : files) {
      Path path = Files.createTempFile("muster-agent-", "." + file.extension()).toAbsolutePath();
      made.accept(path);
      Files.writeString(path, file.content());
      if (file.isVariable()) {
        variables.put(file.name(), path.toString());
      } else {
        words.addAll(List.of(file.name(), path.toString()));
      }
    }
    return new ProcessCommand(words, variables, List.of());
  }

  /** Arguments and variables may hold secrets. */
  @Override
  public String toString() {
    return command.get(0);
  }
}
