package dev.muster.temporal.internal;

import com.google.protobuf.ByteString;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import io.temporal.api.common.v1.Payload;
import io.temporal.common.converter.CodecDataConverter;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.payload.codec.PayloadCodec;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Keeps large payloads out of Temporal's histories. Each goes to the journal as the stream {@code
 * payload/<SHA-256>}, and the history gets the hash. Thread-safe.
 */
final class JournalPayloadCodec implements PayloadCodec {
  static final int LARGEST_INLINE = 2048;

  private static final String ENCODING = "muster/claim-check-1";
  private static final long CACHE_BYTES = 16 << 20;
  private static final Duration TIME_LIMIT = Duration.ofMinutes(1);

  /** Temporal fails a workflow, or drops a signal, over an exception. An error it only retries. */
  private static final class OutOfReach extends Error {
    OutOfReach(RuntimeException cause) {
      super(cause.getMessage(), cause);
    }
  }

  private final Journal journal;

  /** Those that the journal is known to have, least recently used first. */
  private final Map<String, Payload> cache = new LinkedHashMap<>(16, 0.75f, true);

  private long cached;

  private JournalPayloadCodec(Journal journal) {
    this.journal = journal;
  }

  static DataConverter converter(Journal journal) {
    return new CodecDataConverter(
        DefaultDataConverter.newDefaultInstance(), List.of(new JournalPayloadCodec(journal)));
  }

  @Override
  public List<Payload> encode(List<Payload> payloads) {
    return payloads.stream()
        .map(p -> p.getSerializedSize() <= LARGEST_INLINE ? p : blocking(() -> store(p)))
        .toList();
  }

  @Override
  public List<Payload> decode(List<Payload> payloads) {
    return payloads.stream()
        .map(
            p ->
                p.getMetadataOrDefault("encoding", ByteString.EMPTY).toStringUtf8().equals(ENCODING)
                    ? blocking(() -> load(p.getData().toStringUtf8()))
                    : p)
        .toList();
  }

  private static Payload blocking(Supplier<Payload> work) {
    if (!WorkflowUnsafe.isWorkflowThread()) {
      return work.get();
    }
    try {
      return WorkflowUnsafe.deadlockDetectorOff(work::get);
    } catch (RuntimeException e) {
      throw new OutOfReach(e);
    }
  }

  private Payload store(Payload payload) {
    byte[] bytes = payload.toByteArray();
    String hash = hash(bytes);
    if (!isCached(hash)) {
      String json = "{\"gzip\":\"" + Base64.getEncoder().encodeToString(zip(bytes)) + "\"}";
      Journal.Event event = new Journal.Event("PayloadKept", 1, Instant.now(), json);
      BlockingJournalCalls.appendIfAt(journal, "payload/" + hash, 0, List.of(event), TIME_LIMIT);
      remember(hash, payload);
    }
    return Payload.newBuilder()
        .putMetadata("encoding", ByteString.copyFromUtf8(ENCODING))
        .setData(ByteString.copyFromUtf8(hash))
        .build();
  }

  private Payload load(String hash) {
    synchronized (this) {
      Payload known = cache.get(hash);
      if (known != null) {
        return known;
      }
    }
    String stream = "payload/" + hash;
    Journal.Event stored =
        BlockingJournalCalls.first(journal, stream, TIME_LIMIT)
            .orElseThrow(
                () ->
                    new JournalException(
                        JournalException.Kind.DAMAGED, "the journal has lost " + stream));
    try (InputStream in =
        new GZIPInputStream(
            new ByteArrayInputStream(
                Base64.getDecoder().decode(BlockingJournalCalls.value(stored))))) {
      Payload payload = Payload.parseFrom(in.readAllBytes());
      remember(hash, payload);
      return payload;
    } catch (IOException | IllegalArgumentException e) {
      throw new JournalException(JournalException.Kind.DAMAGED, stream + " is damaged", e);
    }
  }

  private synchronized boolean isCached(String hash) {
    return cache.get(hash) != null;
  }

  private synchronized void remember(String hash, Payload payload) {
    if (cache.put(hash, payload) == null) {
      cached += payload.getSerializedSize();
    }
    for (var eldest = cache.values().iterator(); cached > CACHE_BYTES; eldest.remove()) {
      cached -= eldest.next().getSerializedSize();
    }
  }

  private static byte[] zip(byte[] bytes) {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return zipped.toByteArray();
  }

  private static String hash(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JDK lacks SHA-256", e);
    }
  }
}
