package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AckingJournalTest {
  @Test
  void theStoresDowntimeReachesTheEngine() {
    Object away =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Journal.class},
            (self, method, arguments) -> Duration.ofSeconds(7));

    assertThat(new AckingJournal((Journal) away, ack -> {}).downtime()).hasSeconds(7);
  }
}
