package dev.muster.checkpoint.capture.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureSettingsTest {
  @Test
  void aFolderBehindALinkIsLeftOutEvenIfItIsMadeLater(@TempDir Path top) throws IOException {
    Path real = Files.createDirectories(top.resolve("private/var")).toRealPath();
    Path link = Files.createSymbolicLink(top.resolve("var"), real);

    CaptureSettings settings =
        new CaptureSettings(1, 1, 1, Set.of(link.resolve("state/runs")), Map.of(), () -> 0, 0);

    assertEquals(Set.of(real.resolve("state/runs")), settings.resolved().leftOut());
  }
}
