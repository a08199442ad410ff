package dev.muster.examples.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.examples.embedding.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.eclipse.osgi.launch.EquinoxFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.launch.Framework;

/** One plugin, from the built jars, in each of the places where a host may put them. */
class EmbeddingIT {
  private static final List<String> TOLD =
      List.of(
          "agent İris read-only",
          "agent İris read-only",
          "run completed []",
          "branch muster/fix-it-iyi-gunler-",
          "said İyi günler, 世界",
          "merged İyi günler, 世界",
          "collision HOT README",
          "review CHANGES_REQUESTED CRITICAL",
          "sarif true",
          "diff true",
          "rewind APPLIED",
          "restored first");
  private static final Path THIS_JDK = Path.of(System.getProperty("java.home"));
  private static final Path SQLITE = Jars.named("sqlite-jdbc");

  /** The plugin alone, as classes, a module and a bundle at once. */
  @TempDir static Path plugin;

  @TempDir Path home;

  @BeforeAll
  static void compileThePlugin() throws IOException {
    Path sources = Files.createDirectories(plugin.resolve("sources"));
    Path module =
        Files.writeString(
            sources.resolve("module-info.java"),
            "module plugin { requires dev.muster.orchestration; requires dev.muster.convergence;"
                + " requires dev.muster.jdbc; requires dev.muster.fakes; }");
    Path source = Path.of("src/test/java", Plugin.class.getName().replace('.', '/') + ".java");
    String modules = Jars.path(Jars.withJackson(), SQLITE, Jars.named("jspecify"));
    String[] arguments = {
      "--release=17",
      "-encoding",
      "UTF-8",
      "-p",
      modules,
      "-d",
      plugin + "",
      module + "",
      source + ""
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    Files.writeString(
        Files.createDirectories(plugin.resolve("META-INF")).resolve("MANIFEST.MF"),
        """
        Manifest-Version: 1.0
        Bundle-ManifestVersion: 2
        Bundle-SymbolicName: plugin
        Require-Bundle: dev.muster.core,dev.muster.checkpoint,dev.muster.review,
         dev.muster.convergence,dev.muster.orchestration,dev.muster.jdbc,
         dev.muster.fakes
        """);
  }

  @BeforeEach
  void makeTheProject() throws Exception {
    Files.writeString(Files.createDirectory(home.resolve("project")).resolve("README"), "first\n");
    run(List.of("git", "init", "--initial-branch=main"));
    run(List.of("git", "add", "README"));
    run(List.of("git", "-c", "user.name=A", "-c", "user.email=a@localhost", "commit", "-mStart"));
  }

  @Test
  void onTheClassPathInTurkishWithWindows1252AndTheOldestJackson() throws Exception {
    assertThat(
            java(
                THIS_JDK,
                "-Duser.language=tr",
                "-Duser.country=TR",
                "-Dfile.encoding=windows-1252",
                "-cp",
                Jars.path(Stream.concat(Jars.ofThePlugin(), Jars.oldJackson()), SQLITE, plugin),
                Plugin.class.getName(),
                home.toString()))
        .isEqualTo(TOLD);
  }

  @Test
  void onTheModulePath() throws Exception {
    assertThat(asModules(THIS_JDK)).isEqualTo(TOLD);
  }

  @Test
  void onTheModulePathOfJdk25() throws Exception {
    assertThat(asModules(jdk25())).isEqualTo(TOLD);
  }

  private static Path jdk25() {
    Path jdk = Path.of(System.getProperty("muster.interop"), "jdk-25");
    assertThat(jdk.resolve("release")).content().contains("JAVA_VERSION=\"25");
    return jdk;
  }

  private List<String> asModules(Path jdk) throws Exception {
    return java(
        jdk,
        "-p",
        Jars.path(Jars.withJackson(), SQLITE, plugin),
        "-m",
        "plugin/" + Plugin.class.getName(),
        home.toString());
  }

  @Test
  void inAChildFirstLoaderBesideAnotherJacksonWhichIsThenCollected() throws Exception {
    loadAndDrop(THIS_JDK, Runtime.version().feature() > 17, true);
  }

  @Test
  void inAChildFirstLoaderOnJdk25() throws Exception {
    loadAndDrop(jdk25(), true, true);
  }

  @Test
  void inAChildFirstLoaderOnTheHostsJacksonWhichDoesNotKeepIt() throws Exception {
    loadAndDrop(THIS_JDK, Runtime.version().feature() > 17, false);
  }

  @Test
  void inAChildFirstLoaderOnTheHostsJacksonOnJdk25() throws Exception {
    loadAndDrop(jdk25(), true, false);
  }

  /**
   * {@code DriverManager} keeps every JDBC driver for good, so that one jar is the host's.
   *
   * @param softly whether the JDK may keep soft references, as those after 17 do to records
   * @param ownJackson whether the plugin brings a Jackson, or uses the host's
   */
  private void loadAndDrop(Path jdk, boolean softly, boolean ownJackson) throws Exception {
    List<String> arguments =
        new ArrayList<>(List.of("-XX:SoftRefLRUPolicyMSPerMB=" + (softly ? 0 : 1000), "-cp"));
    arguments.add(
        Jars.path(Jars.oldJackson(), Path.of("target/test-classes").toAbsolutePath(), SQLITE));
    arguments.addAll(List.of(PluginHost.class.getName(), home.toString()));
    Stream.concat(ownJackson ? Jars.withJackson() : Jars.ofThePlugin(), Stream.of(plugin))
        .forEach(jar -> arguments.add(jar.toString()));

    assertThat(java(jdk, arguments.toArray(String[]::new)))
        .startsWith(TOLD.toArray(String[]::new))
        .endsWith("same Jackson " + !ownJackson, "collected true");
  }

  @Test
  void asBundlesInEquinox() throws Exception {
    Framework equinox =
        new EquinoxFactory()
            .newFramework(
                Map.of(
                    "org.osgi.framework.storage",
                    home.resolve("equinox").toString(),
                    // Refuses an internal package to a bundle that is not named as its friend.
                    "osgi.resolverMode",
                    "strict",
                    // SLF4J asks for these, which Eclipse provides, to find a logging back end.
                    "org.osgi.framework.system.capabilities.extra",
                    "osgi.extender;osgi.extender=osgi.serviceloader.processor;version:Version=1.0,"
                        + "osgi.serviceloader;osgi.serviceloader=org.slf4j.spi.SLF4JServiceProvider"));
    equinox.start();
    try {
      BundleContext context = equinox.getBundleContext();
      for (Path jar : Stream.concat(Jars.withJackson(), Stream.of(SQLITE)).toList()) {
        context.installBundle("reference:" + jar.toUri());
      }
      Bundle bundle = context.installBundle("reference:" + plugin.toUri());
      bundle.start();
      @SuppressWarnings("unchecked")
      Function<Path, List<String>> loaded =
          (Function<Path, List<String>>)
              bundle.loadClass(Plugin.class.getName()).getConstructor().newInstance();

      assertThat(loaded).isNotInstanceOf(Plugin.class);
      assertThat(loaded.apply(home)).isEqualTo(TOLD);
    } finally {
      equinox.stop();
      equinox.waitForStop(30_000);
    }
  }

  private List<String> java(Path jdk, String... arguments) throws Exception {
    run(
        Stream.concat(
                Stream.of(jdk.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1"),
                Stream.of(arguments))
            .toList());
    return Files.readAllLines(home.resolve("told.txt"));
  }

  /** A JVM that does not exit by itself has a thread left, and fails here. */
  private void run(List<String> command) throws Exception {
    Path log = home.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(home.resolve("project").toFile());
    builder.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean exited = process.waitFor(2, TimeUnit.MINUTES);
      assertThat(exited && process.exitValue() == 0).as(Files.readString(log)).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }
}
