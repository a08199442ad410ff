package dev.muster.orchestration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** Names the places that hold a text which should be in none. */
record SecretHunt(String secret) {
  /** The branches with it anywhere in their history, messages included. */
  List<String> inBranches(TestRepository repository) {
    return repository
        .git("for-each-ref", "--format=%(refname)", "refs/heads")
        .lines()
        .filter(ref -> repository.git("log", "-p", "-m", "--text", ref, "--").contains(secret))
        .toList();
  }

  List<String> inPrompts(Crew crew) {
    return crew.agent().requests().stream()
        .map(request -> request.prompt().text())
        .filter(text -> text.contains(secret))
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

  /** A compressed object may begin anywhere, as in a pack. */
  private boolean holds(byte[] bytes) throws IOException {
    for (int at = 0; at < bytes.length; at++) {
      if (bytes[at] == 0x78) {
        try (InputStream in =
            new InflaterInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at))) {
          if (new String(in.readAllBytes(), ISO_8859_1).contains(secret)) {
            return true;
          }
        } catch (ZipException | EOFException notCompressed) {
          // Nothing begins here.
        }
      }
    }
    return new String(bytes, ISO_8859_1).contains(secret);
  }
}
