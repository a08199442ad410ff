package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.journal.spi.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Names the places that hold a text which should be in none. */
record LeakFinder(String secret) {
  /** The branches with it anywhere in their history, messages included. */
  List<String> inBranches(TestRepository repository) {
    return repository
        .git("for-each-ref", "--format=%(refname)", "refs/heads")
        .lines()
        .filter(ref -> repository.git("log", "-p", "-m", "--text", ref, "--").contains(secret))
        .toList();
  }

  List<String> inPrompts(ScriptedTeam scripted) {
    return scripted.agent().requests().stream()
        .map(request -> request.prompt().text())
        .filter(text -> text.contains(secret))
        .toList();
  }

  List<String> inStreams(Journal journal) {
    return journal.streams("", Long.MAX_VALUE, Journal.MAX_PAGE).join().stream()
        .map(Journal.Head::stream)
        .filter(
            stream ->
                journal.readForwards(stream, 0, Journal.MAX_PAGE).join().stream()
                    .anyMatch(entry -> entry.event().json().contains(secret)))
        .toList();
  }

  /** The files of a state folder, as they are or compressed, but for the agents' own worktrees. */
  List<Path> inStores(Path state) {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.startsWith(state.resolve("worktrees")) && holds(Files.readAllBytes(file))) {
          found.add(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  /** Git's objects and the snapshots' blocks are deflated, and one may begin anywhere in a file. */
  private boolean holds(byte[] bytes) {
    Inflater inflater = new Inflater(true);
    byte[] plain = new byte[1 << 16];
    for (int at = 0; at < bytes.length; at++) {
      inflater.reset();
      inflater.setInput(bytes, at, bytes.length - at);
      try {
        if (new String(plain, 0, inflater.inflate(plain), ISO_8859_1).contains(secret)) {
          return true;
        }
      } catch (DataFormatException notCompressed) {
        // Nothing begins here.
      }
    }
    return new String(bytes, ISO_8859_1).contains(secret);
  }
}
