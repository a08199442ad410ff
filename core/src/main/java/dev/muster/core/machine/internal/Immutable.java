package dev.muster.core.machine.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Changed copies of small collections. Order is kept, so that a replay gives the same effects. */
public final class Immutable {
  private Immutable() {}

  public static <T> List<T> plus(List<T> list, T item) {
    List<T> copy = new ArrayList<>(list.size() + 1);
    copy.addAll(list);
    copy.add(item);
    return List.copyOf(copy);
  }

  public static <T> List<T> without(List<T> list, Predicate<T> unwanted) {
    List<T> copy = new ArrayList<>(list);
    copy.removeIf(unwanted);
    return List.copyOf(copy);
  }

  public static <K, V> Map<K, V> with(Map<K, V> map, K key, V value) {
    Map<K, V> copy = new LinkedHashMap<>(map);
    copy.put(key, value);
    return Collections.unmodifiableMap(copy);
  }

  public static <K, V> Map<K, V> without(Map<K, V> map, K key) {
    Map<K, V> copy = new LinkedHashMap<>(map);
    copy.remove(key);
    return Collections.unmodifiableMap(copy);
  }

  /** The last {@code count} items. */
  public static <T> List<T> last(List<T> list, int count) {
    return List.copyOf(list.subList(Math.max(0, list.size() - count), list.size()));
  }
}
