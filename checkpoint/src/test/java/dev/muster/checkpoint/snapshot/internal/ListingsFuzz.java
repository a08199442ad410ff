package dev.muster.checkpoint.snapshot.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The input is a stored object, read as a tree and as a change list. */
public final class ListingsFuzz {
  private static final Path ROOT = Path.of("workspace").toAbsolutePath();

  private ListingsFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      Map<String, PathContent> tree = Listings.readTree(input);
      tree.keySet().forEach(name -> assertEquals(ROOT, inside(name).getParent()));
      assertEquals(
          tree,
          Listings.readTree(Listings.tree(List.copyOf(tree.keySet()), name -> name, tree::get)));
    } catch (MusterException refused) {
      isExplained(refused);
    }
    try {
      List<PathChange> changes = Listings.readChanges(input);
      changes.forEach(change -> inside(change.path()));
      assertArrayEquals(input, Listings.changes(changes));
    } catch (MusterException refused) {
      isExplained(refused);
    }
  }

  private static Path inside(String path) {
    Path file = FileNames.resolve(ROOT, path);
    assertTrue(file.startsWith(ROOT) && !file.equals(ROOT) && file.equals(file.normalize()), path);
    return file;
  }

  private static void isExplained(MusterException refused) {
    assertTrue(refused.getMessage().matches(".*(is damaged|newer format).*"), refused.getMessage());
  }
}
