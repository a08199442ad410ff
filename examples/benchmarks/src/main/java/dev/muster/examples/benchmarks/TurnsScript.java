package dev.muster.examples.benchmarks;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A scripted Implement &amp; Challenge whose challenger approves in iteration 5. The first round
 * adds about 170 lines and each later one about 30; a task, a report or an objection is 500 to
 * 1,000 characters. The check fails before the work and passes after every round, so no review is
 * saved.
 */
final class TurnsScript {
  static final int ITERATIONS = 5;
  static final String CHECK = "sh run-tests.sh";

  static final String GOAL =
      """
      Our deploy scripts each parse sizes and durations in their own way, and last week one of them \
      read "10m" as ten megabytes where ten minutes were meant. Add one library, lib/units.sh, with \
      a function for each unit that our configuration files use, which prints the value in bytes or \
      seconds. tests/first.sh shows the form that a call takes, and fails today.

      It must work in a POSIX shell with no other program, since it runs in the rescue image. A value \
      that is empty, negative or not a whole number is an error: print a message that names the \
      value and the unit on standard error, and return 2. Cover every function with tests that \
      run-tests.sh picks up. Do not change the deploy scripts yet; they move over in a later change.\
      """;

  static final Map<String, String> PROJECT =
      Map.of(
          "run-tests.sh",
          "for test in tests/*.sh; do\n  sh -e \"$test\" || { echo \"FAILED $test\"; exit 1; }\ndone\n",
          "tests/first.sh",
          ". ./lib/units.sh\n[ \"$(from_kb 2)\" = 2000 ]\n",
          "lib/units.sh",
          "# Conversions for the deploy scripts.\n");

  private static final List<String> UNITS =
      List.of(
          ("kb=1000 mb=1000000 gb=1000000000 kib=1024 mib=1048576 gib=1073741824 bytes=1 seconds=1"
                  + " minutes=60 hours=3600 days=86400 weeks=604800 tb=1000000000000"
                  + " tib=1099511627776 sectors=512 pages=4096 fortnights=1209600 years=31536000"
                  + " blocks=1024 extents=4194304")
              .split(" "));
  private static final int FIRST_UNITS = 12;
  private static final int LATER_UNITS = 2;

  private int round;

  synchronized Script reply(ScriptedAgent.Request request) {
    return switch (request.name()) {
      case "implementer" -> implement(++round);
      case "challenger" -> Script.says(round < ITERATIONS ? objection() : approval());
      default -> Script.says(request.prompt().text().startsWith("Judge") ? judgement() : plan());
    };
  }

  /** The library as it stands after a round. */
  static String library(int round) {
    return PROJECT.get("lib/units.sh")
        + units(round).stream().map(TurnsScript::function).collect(Collectors.joining());
  }

  private static List<String> units(int round) {
    return UNITS.subList(0, FIRST_UNITS + LATER_UNITS * (round - 1));
  }

  private static String function(String unit) {
    return fill(
        unit,
        """

        # Prints a whole number of UNIT in the base unit, or returns 2.
        from_UNIT() {
          case $1 in
            '' | *[!0-9]*)
              echo "units: '$1' is not a whole number of UNIT" >&2
              return 2
              ;;
          esac
          echo $(($1 * FACTOR))
        }
        """);
  }

  private static String test(String unit) {
    return fill(
        unit,
        """

        [ "$(from_UNIT 3)" = $((3 * FACTOR)) ]
        if from_UNIT -1 2>/dev/null; then exit 1; fi
        """);
  }

  private static String fill(String unit, String text) {
    String[] parts = unit.split("=", 2);
    return text.replace("UNIT", parts[0]).replace("FACTOR", parts[1]);
  }

  /** The units that a round adds, such as "tb and tib". */
  private static String added(int round) {
    return IntStream.range(round == 1 ? 0 : units(round - 1).size(), units(round).size())
        .mapToObj(i -> fill(UNITS.get(i), "UNIT"))
        .collect(Collectors.joining(round == 1 ? ", " : " and "));
  }

  private String plan() {
    return """
        @worker:implementer
        Make lib/units.sh convert every unit that the configuration files use; what it lacks now is \
        UNITS. Follow the form of the call in tests/first.sh. Each function prints one whole number, \
        in bytes or seconds, and nothing else. An empty, negative or fractional value must print a \
        message that names the value and the unit on standard error, and return 2. Use only what a \
        POSIX shell has built in. Add tests for a good and a bad value of each function, run the \
        whole suite, and report the command and what it printed. Leave the deploy scripts alone.
        @end
        @worker:challenger
        Check the library against the goal. Look for units that the configuration files use and it \
        lacks, wrong factors, anything that is not POSIX, and bad values that get through. Run the \
        tests, and make sure that they would fail without the change.
        @end
        """
        .replace("UNITS", added(round + 1));
  }

  private static Script implement(int round) {
    String tests = units(round).stream().map(TurnsScript::test).collect(Collectors.joining());
    return Script.empty()
        .write("lib/units.sh", library(round))
        .write("tests/units.sh", ". ./lib/units.sh\n" + tests)
        .say(
            """
            lib/units.sh now also converts UNITS.

            - Each function checks its argument with a `case` pattern, so an empty, negative or \
            fractional value prints a message with the value and the unit on standard error and \
            returns 2. The arithmetic is the shell's own, and no other program is run.
            - tests/units.sh tries a good value and a negative one for every function.
            - I did not touch the deploy scripts, or the test that was there.

            I ran `sh run-tests.sh`, under dash and under bash in POSIX mode. It printed nothing and \
            exited with 0 both times, and tests/first.sh, which failed before, now passes.

            I assumed that decimal prefixes are powers of 1000 and binary ones powers of 1024, and \
            that the shell's integers have 64 bits. I could not try the rescue image itself.
            """
                .replace("UNITS", added(round)));
  }

  private String objection() {
    return """
        I read the diff and ran `sh run-tests.sh`, which passes. The factors that are there are right, \
        and bad values are refused with the status and the message that the goal asks for.

        1. lib/units.sh:LINE, the end of the file: there is no function for UNITS, though the \
        configuration files use both. A deploy script that moves over to the library would stop with \
        "not found" and status 127, in the middle of a deployment. To see it, source the library and \
        call either with the value 2. The goal asks for every unit that is in use.
        2. tests/units.sh: for the same reason nothing tests those two, so the suite passes without \
        them. Add a good and a bad value for each, as the others have.

        As a matter of taste, the check of the argument could be one shared function. That does not \
        hold up my approval.

        [[NEEDS_ITERATION]]
        """
        .replace("LINE", String.valueOf(library(round).lines().count()))
        .replace("UNITS", added(round + 1));
  }

  private static String approval() {
    return "The earlier findings are fixed and the tests pass. I found no defect.\n\n"
        + "[[GROUP_REFLECT_COMPLETE]]";
  }

  private String judgement() {
    return round == ITERATIONS
        ? "The goal is met.\n\n[[GROUP_REFLECT_COMPLETE]]"
        : """
            Done: the library converts the units that it has, refuses bad values as the goal asks, and \
            has tests, which both workers ran and saw pass. The deploy scripts are untouched.

            Missing: the challenger showed that UNITS are in use and have neither a function nor a \
            test, so the goal of covering every unit is not met, and it did not approve.

            [[NEEDS_ITERATION]]
            """
            .replace("UNITS", added(round + 1));
  }
}
