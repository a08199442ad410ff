package dev.muster.core.process.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.ProcessId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class ProcessRecordsTest {
  @TempDir Path state;

  /** The record is as released versions write it, of a host whose id has gone to this JVM. */
  @ParameterizedTest
  @CsvSource({"1,false", "2,true"})
  void aDeadHostsProcessIsEndedUnlessItsRecordIsNewer(int version, boolean left)
      throws IOException {
    Process orphan = new ProcessBuilder("cat").start();
    try {
      ProcessId id = Orphans.identify(orphan.toHandle(), "");
      Path file =
          Files.writeString(
              Files.createDirectory(state.resolve("processes")).resolve("any"),
              "muster process "
                  + version
                  + "\n"
                  + ProcessHandle.current().pid()
                  + "\nearlier\n"
                  + id.pid()
                  + "\n"
                  + id.start()
                  + "\n\n");
      new ProcessRecords(state).endAbandoned();
      assertThat(ProcessTree.isRunning(orphan.toHandle())).isEqualTo(left);
      assertThat(Files.exists(file)).isEqualTo(left);
    } finally {
      orphan.destroyForcibly();
    }
  }
}
