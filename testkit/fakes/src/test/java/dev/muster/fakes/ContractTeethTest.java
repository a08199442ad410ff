package dev.muster.fakes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.turn.domain.Prompt;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each planted fault must fail the contract's test for it, which passes without the fault. */
class ContractTeethTest {
  /** Stands in for one method of a sound journal. */
  private record Fault(String method, BiFunction<Journal, Object[], Object> instead) {}

  @SuppressWarnings("unchecked") // The arguments are those of Journal's own methods.
  static Stream<Arguments> brokenJournals() {
    return Stream.of(
        broken(
            "appends stream by stream",
            JournalContract::anAppendToSeveralStreamsIsAllOrNothing,
            "append",
            (real, args) ->
                CompletableFuture.allOf(
                    ((List<Append>) args[0])
                        .stream()
                            .map(one -> real.append(List.of(one)))
                            .toArray(CompletableFuture[]::new))),
        broken(
            "hides conflicts",
            JournalContract::oneOfSeveralRacingAppendersWins,
            "append",
            (real, args) -> real.append((List<Append>) args[0]).exceptionally(e -> null)),
        broken(
            "reads one too far back",
            JournalContract::readsForwardsInPages,
            "readForwards",
            (real, args) ->
                real.readForwards(
                    (String) args[0], Math.max(0, (long) args[1] - 1), (int) args[2])),
        broken(
            "takes % as a wildcard",
            JournalContract::namesAndPrefixesAreOpaqueText,
            "streams",
            (real, args) ->
                real.streams(((String) args[0]).replace("%", ""), (long) args[1], (int) args[2])),
        broken(
            "stores plain UTF-8",
            JournalContract::eventsAndFoldsComeBackExactly,
            "saveFold",
            (real, args) -> {
              Journal.Fold fold = (Journal.Fold) args[1];
              String json = new String(fold.json().getBytes(UTF_8), UTF_8);
              return real.saveFold(
                  (String) args[0], new Journal.Fold(fold.position(), fold.version(), json));
            }),
        broken(
            "follows without waiting",
            JournalContract::eachFollowerWaitsForItsOwnEntries,
            "follow",
            (real, args) -> real.readForwards((String) args[0], (long) args[1], (int) args[2])),
        broken(
            "releases a newer lease",
            JournalContract::aLeaseThatEndedIsFencedForGood,
            "release",
            (real, args) -> {
              Journal.Lease lease = (Journal.Lease) args[0];
              real.release(new Journal.Lease(lease.stream(), lease.token() + 1));
              return real.release(lease);
            }),
        broken(
            "never closes",
            JournalContract::closeFinishesEarlierCallsAndRefusesTheRest,
            "close",
            (real, args) -> null));
  }

  private static Arguments broken(
      String name,
      Consumer<JournalContract> test,
      String method,
      BiFunction<Journal, Object[], Object> instead) {
    return Arguments.of(named(name, new Fault(method, instead)), test);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("brokenJournals")
  void aBrokenJournalFails(Fault fault, Consumer<JournalContract> test) {
    test.accept(contractFor(Journal.inMemory()));
    assertThatThrownBy(() -> test.accept(contractFor(with(fault))))
        .isInstanceOf(AssertionError.class);
  }

  private static Journal with(Fault fault) {
    Journal real = Journal.inMemory();
    return (Journal)
        Proxy.newProxyInstance(
            Journal.class.getClassLoader(),
            new Class<?>[] {Journal.class},
            (proxy, method, args) -> {
              try {
                return method.getName().equals(fault.method())
                    ? fault.instead().apply(real, args)
                    : method.invoke(real, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static JournalContract contractFor(Journal journal) {
    return new JournalContract() {
      @Override
      protected Journal emptyJournal() {
        return journal;
      }

      @Override
      protected Duration patience() {
        return Duration.ofSeconds(2);
      }
    };
  }

  @Test
  void anAgentThatEndsATurnTwiceFails(@TempDir Path folder) {
    AgentContract contract =
        new FunctionAgentContractTest() {
          @Override
          protected Agent answering(String text) {
            return context -> endingAgainOnClose(super.answering(text).open(context));
          }
        };
    contract.workIn(folder);
    contract.theAnswerArrivesWholeAndThenTheTurnEnds();
    assertThatThrownBy(contract::closeSessionsAndCheckTheirTurns)
        .hasMessageContaining("after the turn's last event");
  }

  private static AgentSession endingAgainOnClose(AgentSession real) {
    return new AgentSession() {
      private Consumer<AgentEvent> latest;

      @Override
      public CompletionStage<Ready> ready() {
        return real.ready();
      }

      @Override
      public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
        latest = events;
        real.prompt(turn, prompt, events);
      }

      @Override
      public void cancel(String turn) {
        real.cancel(turn);
      }

      @Override
      public CompletionStage<Void> close() {
        latest.accept(new AgentEvent.Failed("closed"));
        return real.close();
      }
    };
  }
}
