package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A host in a JVM of its own is killed in the middle of an apply, and the next one recovers. */
class KilledApplyTest extends GitRuns {
  private static final String WORK = "for n in 1 2 3 4; do echo team >> f$n; done; echo x > new";

  /** Says when the third file has been written, and from then on does nothing. */
  public static void main(String[] arguments) {
    TestRepository user = new TestRepository(Path.of(arguments[0]));
    boolean commits = Boolean.parseBoolean(arguments[1]);
    ExecutorService threads = Executors.newCachedThreadPool();
    Executor stopping =
        task -> {
          if (!commits && user.root().resolve("f3").toFile().length() > "base\n".length()) {
            user.shell("echo > ../stopped");
          } else {
            threads.execute(task);
          }
        };
    Muster muster =
        Muster.builder()
            .project(user.root())
            .state(user.root().resolveSibling("state"))
            .executor(stopping)
            .agent(new ScriptedTeam().plays("implementer", shell(WORK)).agent())
            .build();
    String run = muster.start(Teams.implementAndChallenge(), "Add lines").await().run();
    ApplyOptions.Builder options = ApplyOptions.builder();
    muster.apply(muster.planApply(run, (commits ? options.commit() : options).build()));
  }

  @BeforeEach
  void addWork() {
    user.shell(
        "for n in 1 2 3 4; do echo base > f$n; done; git add .; git commit -qm Files;"
            + " git config user.name Ada; git config user.email ada@example.com;"
            + " git config commit.gpgSign false; git config core.hooksPath .git/hooks;"
            + " echo mine >> README; git add README; mkfifo ../stopped");
  }

  private void killAndRecover(boolean commits) throws Exception {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KilledApplyTest.class.getName(),
                user.root().toString(),
                String.valueOf(commits))
            .redirectErrorStream(true)
            .redirectOutput(temp.resolve("output").toFile())
            .start();
    try {
      CompletableFuture<?> stopped = CompletableFuture.runAsync(() -> user.shell("cat ../stopped"));
      CompletableFuture.anyOf(stopped, host.onExit()).get(100, TimeUnit.SECONDS);
      assertThat(host.isAlive()).as(user.read("../output")).isTrue();
    } finally {
      host.destroyForcibly().waitFor();
    }
    assertThat(user.read("f3")).contains("team");
    muster(user.root()).close();
  }

  private void stopIn(String hook) {
    user.write(".git/hooks/" + hook, "#!/bin/sh\necho > ../stopped; exec tail -f /dev/null\n")
        .shell("chmod +x .git/hooks/" + hook);
  }

  @Test
  void betweenTwoFilesLeavesNothing() throws Exception {
    Map<String, String> before = usersOwn(user);
    killAndRecover(false);
    assertThat(usersOwn(user)).isEqualTo(before);
  }

  @Test
  void beforeTheCommitLeavesNothing() throws Exception {
    stopIn("pre-commit");
    Map<String, String> before = usersOwn(user);
    killAndRecover(true);
    assertThat(usersOwn(user)).isEqualTo(before);
  }

  @Test
  void afterTheCommitLeavesAll() throws Exception {
    stopIn("post-commit");
    killAndRecover(true);
    assertThat(user.git("show", "--format=", "--name-only")).isEqualTo("f1\nf2\nf3\nf4\nnew");
    assertThat(user.git("status", "--porcelain")).isEqualTo("M  README");
  }
}
