package dev.muster.examples.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a host takes on with {@code muster-orchestration}: its jars, its types and its start-up. The
 * jars are those that its module requires, and a team is then run on them alone. It also times the
 * start of the command, in {@link CommandStart}.
 */
record FootprintBenchmark(int starts) implements Benchmark {
  @Override
  public Benchmark alone() {
    // Refuses a clone without the release before anything is measured.
    ReleaseSources.here();
    return this;
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) throws Exception {
    ObjectNode figures = library(scratch, out);
    ReleaseSources release = ReleaseSources.here();
    CommandStart start = new CommandStart(release.checkout(), release.unpack(scratch), scratch);
    return figures.put("commandStart", TextTable.round(start.overRelease(starts, out)));
  }

  /** The figures that need no build of the command or the release. */
  ObjectNode library(Path scratch, PrintWriter out) throws Exception {
    ModuleFinder jars =
        ModuleFinder.compose(
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(
                    path ->
                        path.toString()
                            .matches(
                                ".*(muster|jackson-(core|databind|annotations|dataformat-toml|datatype-jdk8)|jmustache|snakeyaml-engine|commonmark|slf4j-api|java-diff|jspecify)[^/\\\\]*\\.jar"))
                .map(ModuleFinder::of)
                .toArray(ModuleFinder[]::new));
    Set<String> closure = new TreeSet<>();
    addWithWhatItRequires("dev.muster.orchestration", jars, closure);

    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    ObjectNode types = JsonNodeFactory.instance.objectNode();
    TextTable table =
        new TextTable("MODULE", "KB", "IN THE CLOSURE", "PUBLIC TYPES", "NESTED IN THEM");
    List<Path> needed = new ArrayList<>();
    long bytes = 0;
    for (ModuleReference module :
        jars.findAll().stream()
            .sorted(Comparator.comparing(ModuleReference::descriptor))
            .toList()) {
      String name = module.descriptor().name();
      Path jar = Path.of(module.location().orElseThrow());
      if (closure.contains(name)) {
        needed.add(jar);
        bytes += Files.size(jar);
      }
      List<Class<?>> api = name.startsWith("dev.muster.") ? api(module) : List.of();
      long top = api.stream().filter(type -> !type.isMemberClass()).count();
      if (top > 0) {
        types.put(name.substring("dev.muster.".length()), top);
      }
      if (top > 0 || closure.contains(name)) {
        table.row(
            name,
            Files.size(jar) / 1000,
            closure.contains(name) ? "yes" : "",
            top > 0 ? top : "",
            top > 0 ? api.size() - top : "");
      }
    }
    table.print(out);

    Samples millis = new Samples();
    for (int start = 0; start < starts; start++) {
      millis.add(millisToFirstTurn(needed, scratch.resolve("start" + start)));
    }
    out.println("From a cold JVM to a first turn, in ms: " + millis.range());
    figures.put("closureMb", TextTable.round(bytes / 1e6));
    figures.put("firstTurnMs", TextTable.round(millis.median()));
    return figures.set("publicTypes", types);
  }

  /** A static requirement counts, since Maven gives it to a host too. */
  private static void addWithWhatItRequires(String name, ModuleFinder jars, Set<String> closure) {
    if (ModuleFinder.ofSystem().find(name).isEmpty() && closure.add(name)) {
      jars.find(name)
          .orElseThrow(() -> new WrongAnswer("no jar was found for the module " + name))
          .descriptor()
          .requires()
          .forEach(required -> addWithWhatItRequires(required.name(), jars, closure));
    }
  }

  private static List<Class<?>> api(ModuleReference module)
      throws IOException, ClassNotFoundException {
    Set<String> exported =
        module.descriptor().exports().stream()
            .filter(export -> !export.isQualified())
            .map(ModuleDescriptor.Exports::source)
            .collect(Collectors.toSet());
    List<Class<?>> api = new ArrayList<>();
    try (ModuleReader reader = module.open();
        Stream<String> entries = reader.list()) {
      for (String entry : entries.filter(name -> name.matches(".*/[\\w$]+\\.class")).toList()) {
        String name = entry.substring(0, entry.length() - ".class".length()).replace('/', '.');
        if (exported.contains(name.substring(0, name.lastIndexOf('.')))) {
          api.add(Class.forName(name, false, FootprintBenchmark.class.getClassLoader()));
        }
      }
    }
    api.removeIf(type -> !isPublic(type));
    return api;
  }

  private static boolean isPublic(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (!type.isMemberClass() || isPublic(type.getDeclaringClass()));
  }

  private static double millisToFirstTurn(List<Path> jars, Path folder) throws Exception {
    Path project = new SourceTree(folder.resolve("project"), 100).root;
    TeamScript.git(project, "init", "--quiet");
    TeamScript.git(project, "add", "-A");
    TeamScript.git(project, "commit", "--quiet", "-m", "Start");
    Path host = Path.of(ColdHost.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path errors = folder.resolve("errors");
    long began = System.nanoTime();
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                Stream.concat(jars.stream(), Stream.of(host))
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator)),
                ColdHost.class.getName(),
                folder.toString())
            .redirectError(errors.toFile())
            .start();
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      String first = lines.readLine();
      double millis = Samples.secondsSince(began) * 1000;
      String said = first + " " + lines.readLine();
      process.waitFor();
      WrongAnswer.unlessEqual(Files.readString(errors), "asked completed", said);
      return millis;
    } finally {
      process.destroyForcibly();
    }
  }
}
