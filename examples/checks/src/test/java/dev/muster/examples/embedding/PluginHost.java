package dev.muster.examples.embedding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Loads the plugin as an IDE does, in a loader that prefers its own jars to the host's, then drops
 * it. Its arguments are the plugin's folder and its jars.
 */
public final class PluginHost {
  private static final String VERSION = "com.fasterxml.jackson.core.json.PackageVersion";

  private PluginHost() {}

  public static void main(String[] arguments) throws Exception {
    Path home = Path.of(arguments[0]);
    URL[] jars = new URL[arguments.length - 1];
    for (int i = 0; i < jars.length; i++) {
      jars[i] = Path.of(arguments[i + 1]).toUri().toURL();
    }
    if (Runtime.version().feature() == 17) {
      startProcessReapers();
    }
    List<String> told = new ArrayList<>();
    ReferenceQueue<ClassLoader> collected = new ReferenceQueue<>();
    WeakReference<ClassLoader> loader = run(home, jars, told, collected);
    if (Runtime.version().feature() == 17) {
      useARecord();
    }
    for (int tries = 0; tries < 50 && !loader.refersTo(null); tries++) {
      System.gc();
      collected.remove(100);
    }
    told.add("collected " + loader.refersTo(null));
    Files.write(home.resolve("told.txt"), told, UTF_8);
  }

  /**
   * JDK 17's pooled threads that wait for child processes keep the loader of whoever caused them to
   * start, until they have been idle for a minute. Here the host has caused them.
   */
  private static void startProcessReapers() throws Exception {
    List<Process> processes = new ArrayList<>();
    while (processes.size() < 16) {
      processes.add(new ProcessBuilder("git", "hash-object", "--stdin").start());
    }
    for (Process process : processes) {
      process.getOutputStream().close();
      process.waitFor();
    }
  }

  /** JDK 17 also keeps the last record whose generated methods were first called. */
  private static void useARecord() {
    record Own(Runnable any, String text, int number, long large, boolean flag, double real) {}
    Own one = new Own(() -> {}, "", 1, 2, true, 3);
    Own other = new Own(one.any(), one.toString(), one.hashCode(), 2, true, 3);
    if (one.equals(other)) {
      throw new AssertionError(other);
    }
  }

  private static WeakReference<ClassLoader> run(
      Path home, URL[] jars, List<String> told, ReferenceQueue<ClassLoader> collected)
      throws Exception {
    try (URLClassLoader loader = new ChildFirst(jars)) {
      @SuppressWarnings("unchecked")
      Function<Path, List<String>> plugin =
          (Function<Path, List<String>>)
              loader
                  .loadClass("dev.muster.examples.embedding.plugin.Plugin")
                  .getConstructor()
                  .newInstance();
      // Threads inherit this, and one that outlived the plugin would keep the loader alive.
      Thread.currentThread().setContextClassLoader(loader);
      told.addAll(plugin.apply(home));
      Thread.currentThread().setContextClassLoader(loader.getParent());
      told.add("same Jackson " + jackson(loader).equals(jackson(loader.getParent())));
      return new WeakReference<>(loader, collected);
    }
  }

  private static String jackson(ClassLoader loader) throws ReflectiveOperationException {
    return loader.loadClass(VERSION).getField("VERSION").get(null).toString();
  }

  private static final class ChildFirst extends URLClassLoader {
    ChildFirst(URL[] jars) {
      super(jars, PluginHost.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      try {
        return loaded == null ? findClass(name) : loaded;
      } catch (ClassNotFoundException notOurs) {
        return super.loadClass(name, resolve);
      }
    }
  }
}
