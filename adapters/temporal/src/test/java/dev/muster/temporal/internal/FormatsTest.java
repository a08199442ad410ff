package dev.muster.temporal.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.core.journal.spi.Journal;
import dev.muster.temporal.StoredSample;
import io.temporal.api.common.v1.Payload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The streams that the adapter itself keeps in the journal. */
final class FormatsTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private static final String HASH =
      "7794c4d377559d3e4524a2ec4116e34477ac477204faf6054bebc5e084a52923";

  /** What a history has in the sample payload's place. */
  private static final Payload REFERENCE =
      Payload.newBuilder()
          .putMetadata("encoding", ByteString.copyFromUtf8("muster/claim-check-1"))
          .setData(ByteString.copyFromUtf8(HASH))
          .build();

  private static final String TEXT = "long ".repeat(1000);

  @Test
  void theSampleOfVersion1IsRead() {
    try (Journal journal = StoredSample.journal(0)) {
      assertThat(BlockingJournalCalls.identity(journal, LIMIT)).isEqualTo("11ac6791");
      assertThat(load(journal)).isEqualTo(TEXT);
    }
  }

  @Test
  void aNewerVersionIsRefusedUntouched() {
    try (Journal journal = StoredSample.journal(1)) {
      List<String> before = StoredSample.contents(journal);

      assertThatThrownBy(() -> BlockingJournalCalls.identity(journal, LIMIT))
          .hasMessageStartingWith("fleet/journal was written by a newer Muster");
      assertThat(JournalPayloadCodec.converter(journal).toPayload(TEXT)).contains(REFERENCE);
      assertThatThrownBy(() -> load(journal))
          .hasMessageStartingWith("payload/" + HASH + " was written by a newer Muster");

      assertThat(StoredSample.contents(journal)).isEqualTo(before);
    }
  }

  @Test
  void aPayloadIsReadBack() {
    try (Journal journal = Journal.inMemory()) {
      assertThat(JournalPayloadCodec.converter(journal).toPayload(TEXT)).contains(REFERENCE);
      assertThat(load(journal)).isEqualTo(TEXT);
    }
  }

  private static String load(Journal journal) {
    return JournalPayloadCodec.converter(journal)
        .fromPayload(REFERENCE, String.class, String.class);
  }
}
