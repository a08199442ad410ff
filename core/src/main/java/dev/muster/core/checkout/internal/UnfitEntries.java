package dev.muster.core.checkout.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The entries of a tree that cannot be put in a checkout as they are. Blocks. */
final class UnfitEntries {
  private UnfitEntries() {}

  private record Entry(String mode, String object, String path) {
    static Entry of(GitPath listed) {
      String[] fields = listed.raw().split("[ \t]", 4);
      return new Entry(fields[0], fields[2], fields[3]);
    }

    GitPath as(String mode) {
      return new GitPath(mode + " " + object + "\t" + path);
    }
  }

  /**
   * Edits for {@code git update-index --index-info}. A file that a partial clone has not fetched is
   * left out. A link that may lead out of the checkout becomes a file that holds its target.
   */
  static List<GitPath> in(Git git, String tree, boolean partialClone) {
    Set<String> missing = partialClone ? missing(git, tree) : Set.of();
    List<GitPath> edits = new ArrayList<>();
    List<Entry> links = new ArrayList<>();
    for (GitPath listed : git.run("ls-tree", "-r", "-z", tree).paths()) {
      Entry entry = Entry.of(listed);
      if (missing.contains(entry.object())) {
        edits.add(entry.as("0"));
      } else if (entry.mode().equals("120000")) {
        links.add(entry);
      }
    }
    if (links.isEmpty()) {
      return edits;
    }
    byte[] objects =
        links.stream().map(link -> link.object() + "\n").collect(joining()).getBytes(ISO_8859_1);
    String targets =
        new String(
            git.runWithInput(objects, "cat-file", "--batch=%(objectsize)").bytes(), ISO_8859_1);
    int at = 0;
    for (Entry link : links) {
      int start = targets.indexOf('\n', at) + 1;
      int end = start + Integer.parseInt(targets.substring(at, start - 1));
      if (!staysInside(link.path(), targets.substring(start, end))) {
        edits.add(link.as("100644"));
      }
      at = end + 1;
    }
    return edits;
  }

  private static Set<String> missing(Git git, String tree) {
    return git.run("rev-list", "--objects", "--quiet", "--missing=print", tree)
        .text()
        .lines()
        .map(line -> line.substring(1))
        .collect(toSet());
  }

  /** A name may be another link, so nothing says where a {@code ..} after one leads. */
  private static boolean staysInside(String link, String target) {
    List<String> names = List.of(target.split("[/\\\\]", -1));
    long up = names.stream().takeWhile(".."::equals).count();
    return !names.get(0).isEmpty()
        && !names.get(0).endsWith(":")
        && up == names.stream().filter(".."::equals).count()
        && up <= link.chars().filter(c -> c == '/').count();
  }
}
