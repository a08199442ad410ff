package dev.muster.fakes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.turn.domain.Prompt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each planted fault must fail the contract's test for it, which passes without the fault. */
class ContractsCatchFaultsTest {
  /** Each fault overrides one of its methods. */
  private static class SoundJournal extends ForwardingJournal {
    SoundJournal() {
      super(Journal.inMemory());
    }
  }

  static Stream<Arguments> brokenJournals() {
    return Stream.of(
        broken(
            "appends stream by stream",
            JournalContract::anAppendToSeveralStreamsIsAllOrNothing,
            new SoundJournal() {
              @Override
              public CompletableFuture<Void> append(List<Append> appends) {
                return CompletableFuture.allOf(
                    appends.stream()
                        .map(one -> super.append(List.of(one)))
                        .toArray(CompletableFuture<?>[]::new));
              }
            }),
        broken(
            "hides conflicts",
            JournalContract::oneOfSeveralRacingAppendersWins,
            new SoundJournal() {
              @Override
              public CompletableFuture<Void> append(List<Append> appends) {
                return super.append(appends).exceptionally(e -> null);
              }
            }),
        broken(
            "reads one too far back",
            JournalContract::readsForwardsInPages,
            new SoundJournal() {
              @Override
              public CompletableFuture<List<Entry>> readForwards(
                  String stream, long after, int limit) {
                return super.readForwards(stream, Math.max(0, after - 1), limit);
              }
            }),
        broken(
            "takes % as a wildcard",
            JournalContract::namesAndPrefixesAreOpaqueText,
            new SoundJournal() {
              @Override
              public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
                return super.streams(prefix.replace("%", ""), before, limit);
              }
            }),
        broken(
            "stores plain UTF-8",
            JournalContract::eventsAndFoldsComeBackExactly,
            new SoundJournal() {
              @Override
              public CompletableFuture<Void> saveFold(String stream, Fold fold) {
                String json = new String(fold.json().getBytes(UTF_8), UTF_8);
                return super.saveFold(stream, new Fold(fold.position(), fold.version(), json));
              }
            }),
        broken(
            "follows without waiting",
            JournalContract::eachFollowerWaitsForItsOwnEntries,
            new SoundJournal() {
              @Override
              public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
                return readForwards(stream, after, limit);
              }
            }),
        broken(
            "releases a newer lease",
            JournalContract::aLeaseThatEndedIsFencedForGood,
            new SoundJournal() {
              @Override
              public CompletableFuture<Void> release(Lease lease) {
                super.release(new Lease(lease.stream(), lease.token() + 1));
                return super.release(lease);
              }
            }),
        broken(
            "never closes",
            JournalContract::closeFinishesEarlierCallsAndRefusesTheRest,
            new SoundJournal() {
              @Override
              public void close() {}
            }));
  }

  private static Arguments broken(String name, Consumer<JournalContract> test, Journal journal) {
    return Arguments.of(named(name, journal), test);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("brokenJournals")
  void aBrokenJournalFails(Journal broken, Consumer<JournalContract> test) {
    test.accept(contractFor(new SoundJournal()));
    assertThatThrownBy(() -> test.accept(contractFor(broken))).isInstanceOf(AssertionError.class);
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
