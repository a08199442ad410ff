package dev.muster.core.machine.internal;

import dev.muster.core.text.internal.Excerpts;
import java.time.Duration;

/** Refuses a bad setting with its name, its value and the cure. */
public final class Preconditions {
  private static final Duration LONGEST = Duration.ofDays(365);

  private Preconditions() {}

  public static Duration timeLimit(String setting, Duration value) {
    if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(setting + " must be between 1ms and 365 days");
    }
    return value;
  }

  public static int atLeast(int least, String setting, int value) {
    if (value < least) {
      throw new IllegalArgumentException(
          setting + " is " + value + "; it must be at least " + least);
    }
    return value;
  }

  public static int between(int least, int most, String setting, int value) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          setting + " is " + value + "; it must be from " + least + " to " + most);
    }
    return value;
  }

  public static String notBlank(String setting, String value) {
    if (value.isBlank()) {
      throw new IllegalArgumentException(setting + " is empty");
    }
    return value;
  }

  /** A name for a person to read and type: one line of at most 100 characters. */
  public static String name(String setting, String value) {
    String name = notBlank(setting, value).strip();
    if (name.length() > 100 || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          setting
              + " '"
              + Excerpts.line(name, 40)
              + "' must be one line of at most 100 characters");
    }
    return name;
  }
}
