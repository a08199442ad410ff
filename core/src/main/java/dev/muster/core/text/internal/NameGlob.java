package dev.muster.core.text.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One name's part of a {@link Glob}. Only the latest star is ever returned to, so no pattern takes
 * more than its length times the name's.
 */
final class NameGlob {
  private static final int STAR = -1;
  private static final int ANY = -2;

  /** A character; a star; any character; or, below those, a set by its place in the list. */
  private final int[] parts;

  private final List<IntPredicate> sets;

  private NameGlob(int[] parts, List<IntPredicate> sets) {
    this.parts = parts;
    this.sets = sets;
  }

  /** Empty if it is malformed, which in git matches nothing. */
  static Optional<NameGlob> parse(String pattern) {
    int[] parts = new int[pattern.length()];
    List<IntPredicate> sets = new ArrayList<>();
    int count = 0;
    for (int at = 0; at < pattern.length(); at++) {
      char c = pattern.charAt(at);
      if (c == '[') {
        at = readSet(pattern, at + 1, sets);
        if (at < 0) {
          return Optional.empty();
        }
        parts[count++] = ANY - sets.size();
      } else if (c != '\\') {
        parts[count++] = c == '*' ? STAR : c == '?' ? ANY : c;
      } else if (++at < pattern.length()) {
        parts[count++] = pattern.charAt(at);
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new NameGlob(Arrays.copyOf(parts, count), sets));
  }

  /** Gives where the set ends, or -1. */
  private static int readSet(String pattern, int from, List<IntPredicate> sets) {
    boolean negated = pattern.startsWith("!", from) || pattern.startsWith("^", from);
    int first = negated ? from + 1 : from;
    List<IntPredicate> members = new ArrayList<>();
    int rangeStart = -1;
    int close = first;
    for (int at = first; at < pattern.length(); at++) {
      char c = pattern.charAt(at);
      close = close < 0 || close > at ? close : pattern.indexOf(']', at + 1);
      if (c == ']' && at > first) {
        sets.add(one -> members.stream().anyMatch(member -> member.test(one)) != negated);
        return at;
      } else if (pattern.startsWith("[:", at)
          && close > at + 2
          && pattern.charAt(close - 1) == ':') {
        String ranges = named(pattern.substring(at + 2, close - 1));
        if (ranges == null) {
          return -1;
        }
        for (int i = 0; i < ranges.length(); i += 2) {
          members.add(range(ranges.charAt(i), ranges.charAt(i + 1)));
        }
        at = close;
        rangeStart = -1;
      } else {
        boolean isRange = c == '-' && rangeStart >= 0 && close > at + 1;
        at += isRange ? 1 : 0;
        at += pattern.charAt(at) == '\\' ? 1 : 0;
        if (at == pattern.length()) {
          return -1;
        }
        members.add(range(isRange ? rangeStart : pattern.charAt(at), pattern.charAt(at)));
        rangeStart = isRange ? -1 : pattern.charAt(at);
      }
    }
    return -1;
  }

  private static IntPredicate range(int low, int high) {
    return c -> c >= low && c <= high;
  }

  /** A POSIX class, as the first and last character of each of its ranges. */
  private static @Nullable String named(String name) {
    return switch (name) {
      case "alnum" -> "09AZaz";
      case "alpha" -> "AZaz";
      case "blank" -> "  \t\t";
      case "cntrl" -> "\0\37\177\177";
      case "digit" -> "09";
      case "graph" -> "!~";
      case "lower" -> "az";
      case "print" -> " ~";
      case "punct" -> "!/:@[`{~";
      case "space" -> "  \t\n\r\r";
      case "upper" -> "AZ";
      case "xdigit" -> "09AFaf";
      default -> null;
    };
  }

  boolean matches(String name, boolean ignoreCase) {
    int part = 0;
    int star = -1;
    int starAt = 0;
    for (int at = 0; at < name.length(); ) {
      if (part < parts.length && parts[part] == STAR) {
        star = part++;
        starAt = at;
      } else if (part < parts.length && accepts(parts[part], name.charAt(at), ignoreCase)) {
        part++;
        at++;
      } else if (star >= 0) {
        part = star + 1;
        at = ++starAt;
      } else {
        return false;
      }
    }
    while (part < parts.length && parts[part] == STAR) {
      part++;
    }
    return part == parts.length;
  }

  private boolean accepts(int part, char c, boolean ignoreCase) {
    if (part == ANY || (part < ANY ? sets.get(ANY - part - 1).test(c) : part == c)) {
      return true;
    }
    boolean isLetter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    return ignoreCase && isLetter && accepts(part, (char) (c ^ 0x20), false);
  }
}
