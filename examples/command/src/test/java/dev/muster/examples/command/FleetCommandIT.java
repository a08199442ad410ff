package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.examples.command.AcpTeammate.Quirk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The commands on the real server, with scripted ACP agents and one SQLite file for a journal. */
final class FleetCommandIT {
  private static final String CHECK = "test -f answer.txt";

  @TempDir Path temporary;

  private List<String> fleet = List.of();

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aKilledWorkersRunEndsOnAnother() throws Exception {
    Sandbox user = Sandbox.in(temporary);
    Path remote = temporary.resolve("remote.git");
    user.git("clone", "--quiet", "--bare", ".", remote.toString());
    String journal = "jdbc:sqlite:" + temporary.resolve("journal.db");
    CompletableFuture<Void> stop = new CompletableFuture<>();
    List<ProcessHandle> started = new ArrayList<>();
    try (ScratchServer server = ScratchServer.temporal()) {
      fleet =
          List.of(
              "--temporal", server.address(), "--remote", remote.toString(), "--journal", journal);
      List<String> words = new ArrayList<>(AcpTeammate.java(MusterCommand.class));
      words.add(1, "-Djava.io.tmpdir=" + temporary);
      words.addAll(worker(user, "one", Quirk.HANGS_IN_TOOL));
      Process doomed = new ProcessBuilder(words).start();
      started.add(doomed.toHandle());
      CompletableFuture<Invocation> run =
          background(
              stop,
              onFleet(user.arguments("run", "--json", "--review", "--verify", CHECK, "Answer")));
      assertThat(
              doomed.errorReader(UTF_8).lines().anyMatch(line -> line.startsWith("Taking a run")))
          .isTrue();
      ServedApi api = new ServedApi(stop, user.arguments("serve", "--journal", journal));
      String id = api.get("/runs").at("/runs/0/id").asText();
      String path = "/runs/" + id;
      Iterator<String> events = api.follow(path + "/events");
      readUntil(events, "a long build");
      JsonNode live = api.get(path);
      assertThat(live.path("controllable").booleanValue()).isFalse();
      assertThat(live.at("/members/1/working").booleanValue()).as(live.toString()).isTrue();
      doomed.descendants().forEach(started::add);
      doomed.destroyForcibly().waitFor();
      CompletableFuture<Invocation> heir = background(stop, worker(user, "two"));

      Invocation ended = run.join().ended("completed");

      assertThat(ended.turns())
          .containsExactly(
              "orchestrator completed",
              "implementer interrupted",
              "implementer completed",
              "challenger completed",
              "orchestrator completed");
      assertThat(user.git("show", ended.field("branch") + ":answer.txt")).isEqualTo("42");
      assertThat(ended.err()).contains("worker was lost").doesNotContain("  muster clean");
      Stream.of("worker was lost", "Voilà", "run.run_ended")
          .forEach(text -> readUntil(events, text));
      assertThat(api.get("/runs").at("/runs/0/outcome").asText()).isEqualTo("completed");
      String session = api.get(path).at("/members/1/session").asText();
      assertThat(api.get(path + "/sessions/" + session + "/history").findValuesAsText("text"))
          .anyMatch(text -> text.contains("Voilà"));
      assertThat(api.get(path + "/reviews").findValuesAsText("verdict")).containsExactly("approve");
      assertThat(api.get(path + "/sessions").path("problems")).isEmpty();
      assertThat(api.get(path + "/diagnostics").toString()).contains(id);
      assertThat(Invocation.of(onFleet(user.arguments("resume", id, "--json"))).turns())
          .isEqualTo(ended.turns());
      assertThat(Invocation.of(user.arguments("report", id, "--journal", journal)).exit()).isZero();
      assertThat(
              Invocation.of(onFleet(user.arguments("run", "--json", "--setup", "id", "Answer")))
                  .ended("failed")
                  .field("reason"))
          .contains("does not allow the command 'id'");
      Invocation asking =
          Invocation.of(onFleet(user.arguments("run", "--json", AcpTeammate.UNCLEAR)))
              .ended("blocked");
      assertThat(asking.err()).containsPattern("muster resume .* --temporal .* --instruction");
      Invocation.of(
              onFleet(
                  user.arguments("resume", asking.field("run"), "--json", "--instruction", "42")))
          .ended("completed");
      stop.complete(null);
      assertThat(heir.join().exit()).isZero();
      assertThat(api.exit()).isZero();

      server.close();
      Invocation.of(onFleet(user.arguments("run", "Answer")))
          .refused("the Temporal server at " + server.address() + " cannot be reached");
    } finally {
      stop.complete(null);
      started.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static void readUntil(Iterator<String> lines, String text) {
    while (!lines.next().contains(text)) {
      // The stream ends only with the server, and then this throws.
    }
  }

  private List<String> worker(Sandbox user, String name, Quirk... quirks) throws IOException {
    Path clone = temporary.resolve(name);
    user.git("clone", "--quiet", ".", clone.toString());
    return onFleet(
        new Sandbox(clone, temporary.resolve(name + "-state"))
            .arguments(
                "worker",
                "--agent",
                AcpTeammate.commandLine(quirks),
                "--agent",
                "of-another-team=" + AcpTeammate.commandLine(),
                "--reviewer",
                AcpReviewer.named("ann", "1 end_turn NO_FINDINGS"),
                "--allow-command",
                CHECK,
                "--lost-after",
                quirks.length > 0 ? "6s" : "30s"));
  }

  private List<String> onFleet(List<String> words) {
    return Stream.concat(words.stream(), fleet.stream()).toList();
  }

  private static CompletableFuture<Invocation> background(
      CompletableFuture<Void> stop, List<String> words) {
    return CompletableFuture.supplyAsync(
        () -> Invocation.of("", stop, words), work -> new Thread(work).start());
  }
}
