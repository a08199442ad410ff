package dev.muster.core.guard.internal;

import dev.muster.core.files.internal.Platforms;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A tool call that may have changed files, and the span of real time in which it can have.
 *
 * @param succeeded whether the agent has said so
 */
record TimedCall(ToolCall call, Instant from, Instant to, boolean succeeded) {
  private static final String WORD = "[^\\s\"'`=;|&<>(),\\\\]";
  private static final Pattern JSON_BREAK = Pattern.compile("\\\\[nrt]");
  private static final Pattern HOME = Pattern.compile("^(~|\\$HOME|\\$\\{HOME})(?=/|$)");
  private static final int MOST_WORDS = 500;

  boolean ranAt(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /**
   * Where the call's paths lead, and the words of its command if they were paths. Blocks.
   *
   * @param sought a folder to look for whole, since its name may have spaces
   */
  Set<Path> named(Path folder, Path sought) {
    // An edit's input is the text that it writes, which may mention anything.
    String command = call.kind() == ToolKind.EDIT ? "" : call.title() + " " + call.input();
    Stream<String> words =
        Pattern.compile(Pattern.quote(sought.toString()) + WORD + "*|" + WORD + "+")
            .matcher(JSON_BREAK.matcher(command).replaceAll(" "))
            .results()
            .map(MatchResult::group);
    Set<Path> named = new LinkedHashSet<>();
    for (String word :
        Stream.concat(call.paths().stream(), words).distinct().limit(MOST_WORDS).toList()) {
      try {
        String rest = HOME.matcher(word).replaceFirst("");
        String path = rest.equals(word) ? word : System.getProperty("user.home") + rest;
        named.add(Platforms.real(folder.resolve(path)));
      } catch (InvalidPathException notAPath) {
        // Most words are not.
      }
    }
    return named;
  }
}
