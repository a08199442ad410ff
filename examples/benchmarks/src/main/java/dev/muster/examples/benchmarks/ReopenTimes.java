package dev.muster.examples.benchmarks;

import dev.muster.core.session.Session;
import dev.muster.core.turn.domain.Message;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The milliseconds that it takes to reopen a session and read its newest messages, with a short
 * history and with one ten times as long.
 *
 * <p>Reopening replays what came after the last saved fold, so one session's time would depend on
 * where that fold fell. Each journal therefore holds sessions of consecutive lengths, enough of
 * them to span the distance between two folds, and a sample is the mean over them all.
 */
record ReopenTimes(Samples shorter, Samples longer) {
  private static final int SESSIONS = 25;
  private static final int WARM_UPS = 5;
  private static final int MESSAGES = 20;

  static ReopenTimes measure(Path folder, int turns, int rounds) {
    Path shortFile = folder.resolve("short.db");
    Path longFile = folder.resolve("long.db");
    // The lengths are centred on these, so that the second journal holds just ten times the turns.
    int leastShort = turns - SESSIONS / 2;
    int leastLong = 10 * turns - SESSIONS / 2;
    fill(shortFile, leastShort);
    fill(longFile, leastLong);
    ReopenTimes result = new ReopenTimes(new Samples(), new Samples());
    for (int round = -WARM_UPS; round < rounds; round++) {
      double shorter = reopen(shortFile, leastShort);
      double longer = reopen(longFile, leastLong);
      if (round >= 0) {
        result.shorter.add(shorter);
        result.longer.add(longer);
      }
    }
    return result;
  }

  double growth() {
    return longer.median() / shorter.median();
  }

  private static void fill(Path file, int leastTurns) {
    try (EchoHost host = new EchoHost(file)) {
      List<Session> sessions = host.openMany(SESSIONS);
      EchoHost.all(
          IntStream.range(0, SESSIONS)
              .mapToObj(number -> EchoHost.takeTurns(sessions.get(number), leastTurns + number)));
    }
  }

  private static double reopen(Path file, int leastTurns) {
    try (EchoHost host = new EchoHost(file)) {
      long began = System.nanoTime();
      for (int number = 0; number < SESSIONS; number++) {
        List<Message> newest =
            host.open(number).join().history(Long.MAX_VALUE, MESSAGES).join().messages();
        WrongAnswer.unlessEqual(
            "the last message of a reopened session",
            EchoAgent.answer(EchoAgent.prompt(leastTurns + number - 1)),
            newest.get(newest.size() - 1).text());
      }
      return Samples.secondsSince(began) * 1000 / SESSIONS;
    }
  }
}
