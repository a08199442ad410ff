package dev.muster.http;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test class a {@link Stage} of its own. The classes run one at a time. */
abstract class OnStage {
  static Stage stage;
  static Client client;

  @BeforeAll
  static void serve(@TempDir Path temporary) throws IOException {
    stage = new Stage(temporary);
    client = stage.client;
  }

  @AfterAll
  static void close() {
    stage.close();
  }
}
