package dev.muster.examples.command;

import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.RunOptions;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that limit what a run, and any one of its turns, may spend. */
final class BudgetOptions {
  private static final Pattern AMOUNT =
      Pattern.compile("[0-9]{1,12}(\\.[0-9]{1,9})?|\\.[0-9]{1,9}");

  @Option(
      names = "--max-time",
      order = 13,
      paramLabel = "D",
      description = "The most working time for the run.")
  @Nullable Duration time;

  @Option(
      names = "--max-tokens",
      order = 14,
      paramLabel = "N",
      description = "The most tokens for the run, as its agents report them.")
  @Nullable Long tokens;

  @Option(
      names = "--max-cost",
      order = 15,
      paramLabel = "USD",
      description = "The most US dollars for the run, likewise.")
  @Nullable BigDecimal cost;

  @Option(
      names = "--turn-time",
      order = 16,
      paramLabel = "D",
      description = "The most time for one turn. A turn that reaches a budget ends the run.")
  @Nullable Duration turnTime;

  @Option(
      names = "--turn-tokens",
      order = 17,
      paramLabel = "N",
      description = "The most tokens for one turn.")
  @Nullable Long turnTokens;

  @Option(
      names = "--turn-cost",
      order = 18,
      paramLabel = "USD",
      description = "The most US dollars for one turn.")
  @Nullable BigDecimal turnCost;

  boolean isGiven() {
    return Stream.of(time, tokens, cost, turnTime, turnTokens, turnCost).anyMatch(Objects::nonNull);
  }

  RunOptions.Builder apply(RunOptions.Builder options) {
    return options
        .budget(budget(time, tokens, cost))
        .turnBudget(budget(turnTime, turnTokens, turnCost));
  }

  static BigDecimal dollars(String text) {
    if (!AMOUNT.matcher(text).matches()) {
      throw new TypeConversionException(
          "'"
              + TerminalText.line(text, 60)
              + "' is not an amount; write US dollars like 5 or 0.25");
    }
    return new BigDecimal(text);
  }

  private static Budget budget(
      @Nullable Duration time, @Nullable Long tokens, @Nullable BigDecimal cost) {
    Budget budget = time == null ? Budget.none() : Budget.none().withTime(time);
    budget = tokens == null ? budget : budget.withTokens(tokens);
    return cost == null ? budget : budget.withCost(cost);
  }
}
