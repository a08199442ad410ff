package dev.muster.checkpoint.workspace.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoundsTest {
  @Test
  void aFolderBehindALinkIsLeftOutEvenIfItIsMadeLater(@TempDir Path top) throws IOException {
    Path real = Files.createDirectories(top.resolve("private/var")).toRealPath();
    Path link = Files.createSymbolicLink(top.resolve("var"), real);

    Bounds bounds = new Bounds(1, 1, 1, Set.of(link.resolve("state/runs")), Map.of(), () -> 0, 0);

    assertEquals(Set.of(real.resolve("state/runs")), bounds.resolved().leftOut());
  }
}
