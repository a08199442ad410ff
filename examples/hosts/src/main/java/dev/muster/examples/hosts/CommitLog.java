package dev.muster.examples.hosts;

import dev.muster.core.journal.spi.Journal.Append;
import dev.muster.core.journal.spi.Journal.Event;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * The file behind {@link FileJournal}: a header, and then one frame for each commit. A frame is a
 * length, its checksum, the commit's checksum and the commit. Not thread-safe.
 */
final class CommitLog implements AutoCloseable {
  private static final int MAGIC = 0x486f7374;
  private static final int VERSION = 1;
  private static final int HEADER = 8;
  private static final int FRAME = 12;

  /** Opening a file a second time, only to close it again, would drop this process's lock on it. */
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private long end = HEADER;

  CommitLog(Path path) throws IOException {
    try {
      Files.createFile(path);
    } catch (FileAlreadyExistsException ignored) {
      // An earlier host made it.
    }
    file = path.toRealPath();
    if (!OPEN.add(file)) {
      throw new JournalException(Kind.UNAVAILABLE, "the journal is already open in this process");
    }
    try {
      channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
    } catch (IOException e) {
      OPEN.remove(file);
      throw e;
    }
  }

  /** Locks the file and reads it. A last commit that a crash cut short is dropped. */
  void replay(Consumer<List<Append>> commits) throws IOException {
    if (channel.tryLock() == null) {
      throw new JournalException(Kind.UNAVAILABLE, "another process has the journal open");
    }
    if (channel.size() == 0) {
      write(ByteBuffer.allocate(HEADER).putInt(MAGIC).putInt(VERSION), 0);
    }
    var in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
    long size = channel.size();
    if (size < HEADER || in.readInt() != MAGIC) {
      throw new JournalException(Kind.FOREIGN, "the file is not a journal");
    }
    if (in.readInt() > VERSION) {
      throw new JournalException(Kind.NEWER, "the journal was written by a newer version");
    }
    while (size - end >= FRAME) {
      int length = in.readInt();
      // Without its own checksum, a damaged length would pass for a cut, and lose all after it.
      require(in.readInt() == checksum(length));
      int checksum = in.readInt();
      if (length > size - end - FRAME) {
        break;
      }
      byte[] commit = in.readNBytes(length);
      require(checksum == checksum(commit));
      commits.accept(decode(ByteBuffer.wrap(commit)));
      end += FRAME + length;
    }
  }

  /** Makes a commit durable, and returns a number that is higher for each. */
  long commit(List<Append> appends) throws IOException {
    byte[] commit = encode(appends);
    ByteBuffer frame = ByteBuffer.allocate(FRAME + commit.length);
    frame
        .putInt(commit.length)
        .putInt(checksum(commit.length))
        .putInt(checksum(commit))
        .put(commit);
    // What a crash or a failed write left behind.
    channel.truncate(end);
    write(frame, end);
    end += frame.limit();
    return end;
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      OPEN.remove(file);
    }
  }

  private void write(ByteBuffer bytes, long at) throws IOException {
    for (bytes.flip(); bytes.hasRemaining(); ) {
      channel.write(bytes, at + bytes.position());
    }
    channel.force(false);
  }

  private void require(boolean sound) {
    if (!sound) {
      throw new JournalException(Kind.DAMAGED, "the journal is damaged at byte " + end);
    }
  }

  private static byte[] encode(List<Append> appends) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Append append : appends) {
      text(out, append.stream());
      out.writeLong(append.expectedPosition());
      out.writeInt(append.events().size());
      for (Event event : append.events()) {
        text(out, event.type());
        out.writeInt(event.version());
        out.writeLong(event.at().toEpochMilli());
        text(out, event.json());
      }
    }
    return bytes.toByteArray();
  }

  private static List<Append> decode(ByteBuffer in) {
    List<Append> appends = new ArrayList<>();
    while (in.hasRemaining()) {
      String stream = text(in);
      long position = in.getLong();
      List<Event> events = new ArrayList<>();
      for (int left = in.getInt(); left > 0; left--) {
        events.add(new Event(text(in), in.getInt(), Instant.ofEpochMilli(in.getLong()), text(in)));
      }
      appends.add(Append.to(stream, position, events));
    }
    return appends;
  }

  /** As chars, since streamed text may end in half a character, which UTF-8 cannot hold. */
  private static void text(DataOutputStream out, String text) throws IOException {
    out.writeInt(text.length());
    ByteBuffer chars = ByteBuffer.allocate(2 * text.length());
    chars.asCharBuffer().put(text);
    out.write(chars.array());
  }

  private static String text(ByteBuffer in) {
    byte[] chars = new byte[2 * in.getInt()];
    in.get(chars);
    return ByteBuffer.wrap(chars).asCharBuffer().toString();
  }

  private static int checksum(int length) {
    return checksum(ByteBuffer.allocate(4).putInt(length).array());
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
