package dev.muster.http;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test class a {@link ServedRepository} of its own. The classes run one at a time. */
abstract class ServerCase {
  static ServedRepository served;
  static Client client;

  @BeforeAll
  static void serve(@TempDir Path temporary) throws IOException {
    served = new ServedRepository(temporary);
    client = served.client;
  }

  @AfterAll
  static void close() {
    served.close();
  }
}
