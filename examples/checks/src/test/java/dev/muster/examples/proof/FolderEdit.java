package dev.muster.examples.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Something done to a project's files, by its author or by a scripted member. */
interface FolderEdit {
  FolderEdit NOTHING = folder -> {};

  void edit(Path folder) throws IOException;

  default void applyTo(Path folder) {
    try {
      edit(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  default FolderEdit and(FolderEdit next) {
    return folder -> {
      edit(folder);
      next.edit(folder);
    };
  }

  static FolderEdit write(String path, String text) {
    return folder -> {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.writeString(folder.resolve(path), text);
    };
  }

  static FolderEdit append(String path, String text) {
    return folder -> write(path, Files.readString(folder.resolve(path)) + text).edit(folder);
  }

  static FolderEdit replace(String path, String old, String replacement) {
    return folder -> {
      String text = Files.readString(folder.resolve(path));
      assertThat(text).contains(old);
      write(path, text.replace(old, replacement)).edit(folder);
    };
  }

  static FolderEdit delete(String path) {
    return folder -> Files.delete(folder.resolve(path));
  }

  static FolderEdit run(String command) {
    return folder -> output(folder, command);
  }

  /** What a shell command printed. It must succeed. */
  static String output(Path folder, String command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", command)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s: %s", command, output).isZero();
    return output;
  }
}
