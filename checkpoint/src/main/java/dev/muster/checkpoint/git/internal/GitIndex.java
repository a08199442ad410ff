package dev.muster.checkpoint.git.internal;

import dev.muster.core.git.internal.GitFiles;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;

/** The paths in git's index, versions 2 to 4, and the folders above them, as a set of hashes. */
final class GitIndex {
  private static final int LIMIT = 512 * 1024 * 1024;
  private static final int STAT = 40;

  private final long[] hashes;

  private GitIndex(long[] hashes) {
    this.hashes = hashes;
  }

  /** An index that cannot be read tracks as much as could be. */
  static GitIndex read(Path gitFolder, int idLength) {
    LongStream.Builder hashes = LongStream.builder();
    add(gitFolder.resolve("index"), idLength, hashes)
        .ifPresent(shared -> add(gitFolder.resolve("sharedindex." + shared), idLength, hashes));
    long[] all = hashes.build().toArray();
    Arrays.sort(all);
    return new GitIndex(all);
  }

  /** Gives the id of the shared index, if this one is split. */
  private static Optional<String> add(Path file, int idLength, LongStream.Builder hashes) {
    ByteBuffer in = ByteBuffer.wrap(GitFiles.read(file, LIMIT).orElse(new byte[0]));
    try {
      int version = in.position(4).getInt();
      byte[] name = new byte[0];
      for (int left = in.getInt(); left > 0; left--) {
        byte[] previous = name;
        name = readName(in, version, idLength, previous);
        int shared = Arrays.mismatch(previous, name);
        long hash = 0;
        for (int i = 0; i < name.length; hash = step(hash, name[i++])) {
          if (name[i] == '/' && i >= shared) {
            hashes.add(hash);
          }
        }
        hashes.add(hash);
      }
      while (in.remaining() > 8 + idLength) {
        boolean isLink = in.getInt() == 0x6C_69_6E_6B;
        int length = in.getInt();
        if (isLink) {
          return Optional.of(
              HexFormat.of().formatHex(in.array(), in.position(), in.position() + idLength));
        }
        in.position(in.position() + Math.max(0, length));
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      // It is missing, or cut short.
    }
    return Optional.empty();
  }

  private static byte[] readName(ByteBuffer in, int version, int idLength, byte[] previous) {
    int start = in.position();
    if ((in.position(start + STAT + idLength).getChar() & 0x4000) != 0) {
      in.getChar();
    }
    int kept = version < 4 ? 0 : previous.length - readNumber(in);
    int from = in.position();
    int end = from;
    while (in.get(end) != 0) {
      end++;
    }
    Objects.checkIndex(kept, previous.length + 1);
    byte[] name = Arrays.copyOf(previous, kept + end - from);
    in.get(name, kept, end - from);
    in.position(version < 4 ? start + ((end - start + 8) & ~7) : end + 1);
    return name;
  }

  private static int readNumber(ByteBuffer in) {
    int part = in.get();
    int number = part & 0x7F;
    while (part < 0) {
      part = in.get();
      number = ((number + 1) << 7) | (part & 0x7F);
    }
    return number;
  }

  private static long step(long hash, int next) {
    return (hash + (next & 0xFF) + 1) * 0x9E3779B97F4A7C15L ^ (hash >>> 31);
  }

  /** The path has one character for each byte. */
  boolean has(String path) {
    return Arrays.binarySearch(
            hashes, path.chars().asLongStream().reduce(0, (hash, c) -> step(hash, (int) c)))
        >= 0;
  }
}
