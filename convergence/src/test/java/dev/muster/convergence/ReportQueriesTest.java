package dev.muster.convergence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.domain.RadarReport.Neighbour;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a host can ask of a report. */
class ReportQueriesTest {
  @Test
  void whoElseChangedAFileIncludesThoseWhoMayHave() {
    RadarReport report =
        new ScriptedDiffer()
            .lines("a", 3)
            .lines("b", 20, 30)
            .lines("idle")
            .files("c", FileChange.deleted("f.txt", "base"))
            .broken("d")
            .report();
    assertThat(report.whoElseChanged("a", "./f.txt"))
        .containsExactly(
            new Neighbour("b", List.of(new LineRange(20, 20), new LineRange(30, 30)), true),
            new Neighbour("c", List.of(), true),
            new Neighbour("d", List.of(), false));
    assertThat(report.whoElseChanged("a", "other.txt"))
        .extracting(Neighbour::session)
        .containsExactly("d");
    assertThatThrownBy(() -> report.whoElseChanged("a", "../f.txt"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @CsvSource({"20,false", "28,false", "29,true", "30,true", "31,true", "32,false"})
  void linesAreAskedInTheSessionsOwnNumbering(int line, boolean clashes) {
    FileChange tenLinesOnTop =
        FileChange.edited("f.txt", "base", "a", List.of(new Hunk(1, 0, 10, "", "new")))
            .movedTo("g.txt");
    RadarReport report = new ScriptedDiffer().files("a", tenLinesOnTop).lines("b", 20).report();
    assertThat(report.whoElseChanged("a", "g.txt", new LineRange(line, line)))
        .hasSize(clashes ? 1 : 0);
  }

  @Test
  void linesFromAnotherBaseAreNotCertain() {
    RadarReport report =
        new ScriptedDiffer().changes("a", Changes.of("newer", List.of())).lines("b", 20).report();
    assertThat(report.whoElseChanged("a", "f.txt", new LineRange(1, 1)))
        .extracting(Neighbour::certain)
        .containsExactly(false);
  }

  @Test
  void theSessionThatClashesWithEveryoneLandsLast() {
    Changes behind =
        Changes.of("base", List.of(FileChange.added("x", "x"))).withAgainstBase(List.of("x"));
    assertThat(
            new ScriptedDiffer()
                .lines("a", 1, 5, 9)
                .lines("b", 1)
                .lines("c", 5)
                .lines("d", 9)
                .changes("aa", behind)
                .report()
                .landingOrder())
        .containsExactly("b", "c", "d", "aa", "a");
  }

  @Property(tries = 150, seed = "5")
  void noOrderHasFewerMergesThatConflict(@ForAll long seed) {
    Random random = new Random(seed);
    int count = 2 + random.nextInt(9);
    int[] rivals = new int[count];
    for (int edges = random.nextInt(count * 3); edges > 0; edges--) {
      int a = random.nextInt(count);
      int b = (a + 1 + random.nextInt(count - 1)) % count;
      rivals[a] |= 1 << b;
      rivals[b] |= 1 << a;
    }
    ScriptedDiffer differ = new ScriptedDiffer();
    for (int i = 0; i < count; i++) {
      int a = i;
      differ.lines(
          "" + a,
          IntStream.range(0, count)
              .filter(b -> (rivals[a] >> b & 1) == 1)
              .map(b -> 1 + 2 * (Math.min(a, b) * count + Math.max(a, b)))
              .sorted()
              .toArray());
    }
    // The fewest conflicts with which each set can land, over all of its orders.
    int[] fewest = new int[1 << count];
    for (int set = 1; set < fewest.length; set++) {
      fewest[set] = count;
      for (int last = 0; last < count; last++) {
        if ((set >> last & 1) == 1) {
          fewest[set] =
              Math.min(
                  fewest[set], fewest[set ^ (1 << last)] + ((rivals[last] & set) == 0 ? 0 : 1));
        }
      }
    }
    int landed = 0;
    int conflicts = 0;
    for (String session : differ.report().landingOrder()) {
      conflicts += (rivals[Integer.parseInt(session)] & landed) == 0 ? 0 : 1;
      landed |= 1 << Integer.parseInt(session);
    }
    assertThat(landed).isEqualTo(fewest.length - 1);
    assertThat(conflicts).isEqualTo(fewest[landed]);
  }

  @ParameterizedTest
  @CsvSource({
    "db/0020_a.sql, db/20_b.SQL, true",
    "sql/V1_2__a.sql, sql/V1.2__b.sql, true",
    "sql/V1_2__a.sql, sql/V1_3__b.sql, false",
    "app/migrations/0007_a.py, app/migrations/0007_2fa.py, true",
    "app/migrations/0007_a.py, shop/migrations/0007_b.py, false",
    "migrations/2024_01_01_000001_a.php, migrations/2024_01_01_000002_b.php, false",
    "prisma/migrations/12_a/migration.sql, prisma/migrations/12_b/migration.sql, true",
    "migrations/12_a/up.sql, migrations/12_a/down.sql, false",
    "db/0020_a.sql, db/0020_a.sql, false",
    "book/01_intro.md, book/01_preface.md, false"
  })
  void migrationsClashByFolderAndNumber(String a, String b, boolean clash) {
    assertThat(
            CollisionRule.migrationNumbers()
                .check(
                    Changes.of("base", List.of(FileChange.added(a, "a"))),
                    Changes.of("base", List.of(FileChange.added(b, "b")))))
        .hasSize(clash ? 2 : 0);
  }
}
