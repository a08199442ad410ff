package dev.muster.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Loads all of Muster afresh, with some of its classes compiled from patched source. */
final class PatchedEngine extends ClassLoader {
  /** Replaces code that must occur exactly once in the file, however it is broken into lines. */
  record Patch(String module, String file, String before, String after) {
    Patch(String fileOfCore, String before, String after) {
      this("core", fileOfCore, before, after);
    }

    String apply() throws IOException {
      String source =
          Files.readString(Path.of("../..", module, "src/main/java/dev/muster", module, file));
      Pattern code =
          Pattern.compile(
              Stream.of(before.split(" ", -1)).map(Pattern::quote).collect(joining("\\s*")));
      assertThat(code.matcher(source).results().count())
          .as("the places in %s that hold: %s", file, before)
          .isEqualTo(1);
      return code.matcher(source).replaceFirst(Matcher.quoteReplacement(after));
    }
  }

  private final Path folder;

  PatchedEngine(List<Patch> patches, Path folder) throws IOException {
    super(PatchedEngine.class.getClassLoader());
    this.folder = folder;
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
    arguments.addAll(
        List.of("-d", folder.toString(), "-cp", System.getProperty("java.class.path")));
    for (Patch patch : patches) {
      Path copy = folder.resolve(Path.of(patch.file()).getFileName());
      arguments.add(Files.writeString(copy, patch.apply()).toString());
    }
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString(UTF_8)).isZero();
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("dev.muster.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    String file = name.replace('.', '/') + ".class";
    Path patched = folder.resolve(file);
    URL shipped = getParent().getResource(file);
    if (shipped == null && !Files.exists(patched)) {
      throw new ClassNotFoundException(name);
    }
    try (InputStream in =
        Files.exists(patched) ? Files.newInputStream(patched) : shipped.openStream()) {
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
