package dev.muster.jdbc;

import static dev.muster.jdbc.Journals.append;
import static dev.muster.jdbc.Journals.assertRefused;
import static dev.muster.jdbc.Journals.event;
import static dev.muster.jdbc.Journals.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.Journal.Lease;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Several handles and processes on one schema. */
class PostgresSharingIT extends OnPostgres {
  @Test
  void aLateCommitHoldsUpNoOtherStreamAndIsNotMissed() throws Exception {
    Journal follower = open();
    Journal prompt = open();
    append(prompt, "other", 0, "1").join();
    holdCommits("events", "NEW.json = 'late'");
    var followingLate = follower.follow("slow", 0, 10);
    var late = append(open(), "slow", 0, "late");
    awaitHeldCommit();

    // These begin later and commit sooner, and the follower's polls see them.
    for (int i = 0; i < 2; i++) {
      var following = follower.follow("quick", i, 10);
      assertThat(read(follower, "quick")).hasSize(i);
      append(prompt, "quick", i, "early").join();
      assertThat(following.join()).hasSize(1);
    }
    assertThat(List.of(late, followingLate)).noneMatch(CompletableFuture::isDone);

    letCommitsGo();
    assertThat(followingLate.join()).containsExactly(new Entry(1, event("late").get(0)));
  }

  @Test
  void appendsToTwoStreamsInOppositeOrdersDoNotDeadlock() throws Exception {
    List<Journal> both = List.of(open(), open());
    for (int round = 0; round < 20; round++) {
      Append a = Append.to("a", round, event("1"));
      Append b = Append.to("b", round, event("1"));
      var calls = List.of(both.get(0).append(List.of(a, b)), both.get(1).append(List.of(b, a)));
      assertThat(calls).filteredOn(call -> call.handle((v, e) -> e == null).join()).hasSize(1);
    }
    assertThat(both).allMatch(journal -> journal.downtime().isZero());
  }

  @Test
  void processesThatStartAtOnceShareOneSchemaAndAKilledOneLosesItsLease() throws Exception {
    List<JournalProcess> children = List.of(child(), child(), child());
    for (JournalProcess child : children) {
      assertThat(child.ask("read s")).isEqualTo("0");
    }
    // All have seen that there is no schema, and queue up for the right to make it.
    String key = "x'4D737472'::int, " + schema.hashCode();
    server.sql("SELECT pg_advisory_lock(" + key + ")");
    for (JournalProcess child : children) {
      child.tell("acquire s");
    }
    server.await("(SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'advisory') = 3");
    server.sql("SELECT pg_advisory_unlock(" + key + ")");
    List<String> answers = new ArrayList<>();
    for (JournalProcess child : children) {
      answers.add(child.hear().split(" ", -1)[0]);
    }
    assertThat(answers).containsExactlyInAnyOrder("1", "HELD", "HELD");
    assertThat(server.sql("SELECT version FROM " + schema + ".muster_format")).containsExactly("1");

    Journal journal = open();
    assertRefused(Kind.HELD, journal.acquire("s"));
    JournalProcess winner = children.get(answers.indexOf("1"));
    String backend =
        server
            .sql(
                "SELECT backend FROM %s.holders WHERE name LIKE 'pid%d-%%'"
                    .formatted(schema, winner.pid()))
            .get(0);
    winner.kill();
    server.await("NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = " + backend + ")");
    assertThat(journal.acquire("s").join().token()).isEqualTo(2);
  }

  @Test
  void aSilentHolderIsReplacedByTheServersClockAndThenFenced() throws Exception {
    Journal frozen = open();
    Journal other = open();
    Lease taken = frozen.acquire("taken").join();
    Lease passed = frozen.acquire("passed").join();
    Lease unwanted = frozen.acquire("unwanted").join();
    CompletableFuture<Void> thaw = freeze(frozen);
    try {
      age(20);
      assertRefused(Kind.HELD, other.acquire("taken"));
      age(11);
      assertThat(other.acquire("taken").join().token()).isGreaterThan(taken.token());
      append(other, "passed", 0, "1").join();
    } finally {
      thaw.complete(null);
    }
    assertRefused(Kind.FENCED, frozen.append(List.of(Append.under(taken, 0, event("1")))));
    assertRefused(Kind.FENCED, frozen.append(List.of(Append.under(passed, 1, event("1")))));
    frozen.append(List.of(Append.under(unwanted, 0, event("1")))).join();
  }

  @Test
  void anIdleHolderKeepsShowingThatItLives() throws Exception {
    open().acquire("s").join();
    age(100);
    server.await("(SELECT seen > now() - interval '10 s' FROM " + schema + ".holders)");
    assertRefused(Kind.HELD, open().acquire("s"));
  }

  private void age(int seconds) throws Exception {
    server.sql("UPDATE %s.holders SET seen = seen - interval '%d s'".formatted(schema, seconds));
  }

  /** Blocks the journal's thread, with its connection open, until the result is completed. */
  private static CompletableFuture<Void> freeze(Journal journal) {
    CompletableFuture<Void> frozen = new CompletableFuture<>();
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    journal
        .follow("freezer", 0, 1)
        .thenRun(
            () -> {
              frozen.complete(null);
              thaw.join();
            });
    append(journal, "freezer", 0, "1");
    frozen.join();
    return thaw;
  }
}
