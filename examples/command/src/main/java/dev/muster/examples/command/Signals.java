package dev.muster.examples.command;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/**
 * Takes over the signals that would end the JVM.
 *
 * <p>A shutdown hook could choose the exit code only by halting, which would leave SQLite's
 * unpacked library behind. {@code sun.misc.Signal} is the JDK's one way to handle a signal; it is
 * reached by reflection since javac's warning about it cannot be suppressed.
 */
final class Signals {
  private Signals() {}

  /** Runs the action, on a new thread, for each Ctrl-C, SIGTERM and hang-up. */
  static void onStop(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(run, 0, signal));
      for (String name : List.of("INT", "TERM", "HUP")) {
        try {
          signal
              .getMethod("handle", signal, handlerType)
              .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (InvocationTargetException unavailable) {
          // Windows has no HUP, and -Xrs keeps all three from Java code.
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Java lacks the module jdk.unsupported", e);
    }
  }
}
