package dev.muster.examples.command;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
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
      // A plain proxy, since method handles would take some 20 ms to set up.
      Object handler =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (proxy, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                  return method.invoke(action, arguments);
                }
                action.run();
                return null;
              });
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
