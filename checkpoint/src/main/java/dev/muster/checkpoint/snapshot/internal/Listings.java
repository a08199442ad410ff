package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.process.internal.Programs;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The two kinds of object that are not a file's bytes. A <em>tree</em> is a folder's entries by
 * name, with a folder's id being that of its own tree; a snapshot is the id of the top one. A
 * <em>change list</em> is what a rewind writes. Each begins with its version, and the ordinals of
 * {@link PathContent.Kind} are part of the format.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated, and filled whole.
public final class Listings {
  private static final byte VERSION = 1;
  private static final int ENTRY = 35;
  private static final Pattern NAME = Pattern.compile("(?!\\.{1,2}\\z)[^/\0]++");
  private static final Pattern WINDOWS_NAME = Pattern.compile("(?![. ]*+\\z)[^/\0\\\\:]++");

  private Listings() {}

  /** The entries must be in the order of their names. */
  public static <T> byte[] tree(
      List<T> items, Function<T, String> name, Function<T, PathContent> entry) {
    List<byte[]> names = items.stream().map(item -> FileNames.encode(name.apply(item))).toList();
    ByteBuffer out = start(names, ENTRY);
    for (int i = 0; i < items.size(); i++) {
      put(putText(out, names.get(i)), entry.apply(items.get(i)));
    }
    return out.array();
  }

  /** Whether an object begins as a listing does, and has the size of a common one. */
  static boolean mayBeOne(byte[] object) {
    return object.length > 1 && object.length < 16 * 1024 && object[0] == VERSION && object[1] == 0;
  }

  static SortedMap<String, PathContent> readTree(byte[] bytes) {
    SortedMap<String, PathContent> entries = new TreeMap<>();
    read(bytes, in -> entries.put(checkedName(getText(in)), getEntry(in)));
    return entries;
  }

  static byte[] changes(List<PathChange> changes) {
    List<byte[]> paths = changes.stream().map(change -> FileNames.encode(change.path())).toList();
    ByteBuffer out = start(paths, 2 * ENTRY);
    for (int i = 0; i < changes.size(); i++) {
      put(put(putText(out, paths.get(i)), changes.get(i).before()), changes.get(i).after());
    }
    return out.array();
  }

  static List<PathChange> readChanges(byte[] bytes) {
    List<PathChange> changes = new ArrayList<>();
    read(
        bytes,
        in -> {
          String path = getText(in);
          Arrays.asList(path.split("/", -1)).forEach(Listings::checkedName);
          changes.add(new PathChange(path, getEntry(in), getEntry(in)));
        });
    return changes;
  }

  private static ByteBuffer start(List<byte[]> texts, int each) {
    return ByteBuffer.allocate(1 + texts.stream().mapToInt(text -> 2 + text.length + each).sum())
        .put(VERSION);
  }

  private static void read(byte[] bytes, Consumer<ByteBuffer> item) {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      if (in.get() != VERSION) {
        throw new MusterException("a snapshot has a newer format than this Muster reads");
      }
      while (in.hasRemaining()) {
        item.accept(in);
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw new MusterException("the snapshot store is damaged: a listing cannot be read", e);
    }
  }

  /** A store's content is data: no name in it may lead out of the folder. */
  private static String checkedName(String name) {
    if (!isName(name, Programs.onWindows())) {
      throw new MusterException("the snapshot store is damaged: a listing has an impossible name");
    }
    return name;
  }

  /** On Windows a colon names a drive or a stream, and dots and spaces at the end are dropped. */
  static boolean isName(String name, boolean windows) {
    return (windows ? WINDOWS_NAME : NAME).matcher(name).matches();
  }

  private static ByteBuffer putText(ByteBuffer out, byte[] text) {
    return out.putChar((char) text.length).put(text);
  }

  private static String getText(ByteBuffer in) {
    byte[] text = new byte[in.getChar()];
    in.get(text);
    return FileNames.decode(text);
  }

  @SuppressWarnings("EnumOrdinal") // The checked-in sample of the format guards them.
  private static ByteBuffer put(ByteBuffer out, PathContent entry) {
    return Hashes.put(
        out.put((byte) entry.kind().ordinal()).putChar((char) entry.mode()), entry.id());
  }

  @SuppressWarnings("EnumOrdinal")
  private static PathContent getEntry(ByteBuffer in) {
    return new PathContent(PathContent.Kind.values()[in.get()], in.getChar(), Hashes.get(in));
  }
}
