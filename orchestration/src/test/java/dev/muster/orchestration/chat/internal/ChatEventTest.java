package dev.muster.orchestration.chat.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.journal.spi.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ChatEventTest {
  private final EventCodec<ChatEvent> codec = new EventCodec<>(ChatEvent.class);

  private ChatEvent decode(String type, int version, String json) {
    return codec.decode(
        "chat/chat-1", new Journal.Entry(1, new Journal.Event(type, version, Instant.EPOCH, json)));
  }

  @Test
  void everyKindHasASampleThatIsStillWrittenTheSame() throws IOException {
    Set<Class<?>> kinds = new HashSet<>();
    for (String line : Files.readAllLines(Path.of("src/test/resources/chat-events-v1.tsv"))) {
      String[] parts = line.split("\t", 2);
      ChatEvent event = decode(parts[0], 1, parts[1]);
      assertThat(codec.write(event)).isEqualTo(parts[1]);
      assertThatThrownBy(() -> decode(parts[0], 2, parts[1])).hasMessageContaining("upgrade");
      kinds.add(event.getClass());
    }
    assertThat(kinds).containsExactlyInAnyOrder(ChatEvent.class.getPermittedSubclasses());
  }
}
