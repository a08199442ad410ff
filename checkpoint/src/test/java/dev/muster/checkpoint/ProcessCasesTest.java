package dev.muster.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.core.process.internal.ProcessTree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Real processes that share a store, die, or may not do what they like. None of them has git. */
class ProcessCasesTest extends CheckpointFixture {
  private String child(Object... arguments) throws Exception {
    return HostProcess.run(
        List.of(), Stream.concat(Stream.of(root), Stream.of(arguments)).toArray());
  }

  @Test
  void afterTenKillsInMidCaptureTheNextWorksAndLeftoversAreRemoved() throws Exception {
    Path log = top.resolve("store/log-1");
    for (int kill = 0; kill < 10; kill++) {
      sh("head -c 200000 /dev/urandom > big");
      assertThat(child("die-capturing")).isEmpty();
    }
    sh("truncate -s -1000 ../store/log-1; touch ../store/log-next; echo small > big");
    assertThat(Files.size(log)).isGreaterThan(1_900_000);

    String id = take();
    sh("rm big");
    rewind(id);
    assertThat(sh("cat big")).isEqualTo("small\n");
    assertThat(events).noneMatch(event -> event instanceof CheckpointEvent.Damaged);

    assertThat(sh("ls ../store")).isEqualTo("format\nlocks\nlog-2\n");
    assertThat(Files.size(log.resolveSibling("log-2"))).isLessThan(5000);
  }

  @Test
  void aRewindThatWasKilledIsUndoneAtTheNextOpenButForWhatWasEditedSince() throws Exception {
    sh("for n in 1 2 3 4 5 6; do echo old $n > $n; done");
    String id = take();
    sh("for n in 1 2 3 4 5 6; do echo new > $n; done");
    checkpoints.close();

    assertThat(child("die-rewinding", id)).isEmpty();
    assertThat(sh("cat *")).isEqualTo("old 1\nold 2\nold 3\nnew\nnew\nnew\n");
    sh("echo typed > 2");
    newHost(builder -> builder);
    time.runUntilIdle();

    assertThat(sh("cat *")).isEqualTo("new\ntyped\nnew\nnew\nnew\nnew\n");
    assertThat(events).containsExactly(new CheckpointEvent.Recovered(root, false));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void whatAKilledHostLeftRunningIsEndedFirstAndALiveHostsIsNot() throws Exception {
    String id = take();
    ProcessHandle orphan = ProcessHandle.of(Long.parseLong(child("die-in-a-turn"))).orElseThrow();
    Process ours =
        ProcessTree.start(Path.of("/bin/sleep"), List.of("600"), root, Map.of()).process();
    String runs = "grep -qs '^State:.[^Z]' /proc/" + orphan.pid() + "/status && echo yes || true";
    try {
      sh("touch a");
      RewindPlan plan = plan(id);
      assertThat(sh(runs)).isEqualTo("yes\n");

      applied(plan);

      assertThat(sh(runs)).isEmpty();
      assertThat(ours.isAlive()).isTrue();
      assertThat(top.resolve("turns")).isEmptyDirectory();
    } finally {
      orphan.destroyForcibly();
      ours.destroyForcibly();
    }
  }

  @Test
  void processesThatShareAStoreLoseNoCheckpoint() throws Exception {
    sh("git init -q; echo '*.log' > .gitignore; echo 1 > a.log; git add -f a.log");
    List<Process> children =
        List.of(
            HostProcess.start(List.of(), root, "take", 15),
            HostProcess.start(List.of(), root, "take", 15));
    List<String> ids = new ArrayList<>();
    for (Process process : children) {
      new String(process.getInputStream().readAllBytes(), UTF_8)
          .lines()
          .forEach(line -> ids.add(line.split(" ", 2)[0]));
    }
    assertThat(listed()).map(Checkpoint::id).hasSize(30).containsExactlyInAnyOrderElementsOf(ids);
    sh("echo 2 > a.log");
    assertThat(child("rewind", ids.get(0))).isEqualTo("APPLIED");
    assertThat(sh("cat a.log")).isEqualTo("1\n");
  }

  @Test
  void aWriteThatTheSystemRefusesIsUndone() throws Exception {
    sh("echo old > a; head -c 300000 /dev/zero > b");
    String id = take();
    sh("echo new | tee a b");
    Map<String, String> before = contents();

    assertThat(
            HostProcess.run(
                List.of("/bin/bash", "-c", "ulimit -f 100; exec \"$@\"", "-"), root, "rewind", id))
        .isEqualTo("FAILED b could not be written: File too large");
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void anUnreadableFileIsNamedAndIsNeverOverwritten() throws Exception {
    // Root reads anything, unless it gives that up.
    List<String> limited =
        sh("id -u").equals("0\n")
            ? List.of(
                sh("command -v setpriv").strip(), "--bounding-set=-dac_override,-dac_read_search")
            : List.of();
    sh("mkdir shut; echo old | tee a b shut/c; chmod 555 shut");
    String id = take();
    sh("chmod 755 shut; echo new | tee a b shut/c; chmod 555 shut; chmod 000 b");

    assertThat(HostProcess.run(limited, root, "take", 1))
        .endsWith("[Uncovered[path=b, why=UNREADABLE]]");
    assertThat(HostProcess.run(limited, root, "rewind", id)).startsWith("REFUSED b cannot be read");
    assertThat(sh("chmod 644 b; cat a")).isEqualTo("new\n");
    assertThat(HostProcess.run(limited, root, "rewind", id)).isEqualTo("APPLIED");
    assertThat(sh("cat a b shut/c; stat -c %a shut")).isEqualTo("old\nold\nold\n555\n");
  }
}
