package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.AgentSettings.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * YAML as settings. It takes the parser's events, since the library's loader would drop one of two
 * equal keys and has no limit on depth. Tags mean nothing, and every scalar is text.
 */
final class YamlSettings {
  private static final int DEEPEST = 32;
  private static final int MOST_VALUES = 10_000;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int values;

  private record Anchored(Optional<Object> value, int size) {}

  private YamlSettings(String yaml) {
    events = events(yaml);
  }

  private static Iterator<Event> events(String yaml) {
    LoadSettings settings = LoadSettings.builder().build();
    return new ParserImpl(settings, new StreamReader(settings, yaml));
  }

  /** Whether the text is YAML, whatever its aliases stand for and as deep as it would be read. */
  static boolean parses(String yaml) {
    try {
      Iterator<Event> events = events(yaml);
      for (int depth = 0; depth <= DEEPEST && events.hasNext(); ) {
        Event event = events.next();
        depth += event instanceof CollectionStartEvent ? 1 : 0;
        depth -= event instanceof CollectionEndEvent ? 1 : 0;
      }
      return true;
    } catch (YamlEngineException e) {
      return false;
    }
  }

  /** Throws {@link IllegalArgumentException}, with words that go after the text's name. */
  static AgentSettings read(String yaml) {
    try {
      return new YamlSettings(yaml).document();
    } catch (MarkedYamlEngineException e) {
      String where = e.getProblemMark().map(at -> " at line " + (at.getLine() + 1)).orElse("");
      throw new IllegalArgumentException(
          "is not valid YAML" + where + ": " + Excerpts.line(e.getProblem(), 160), e);
    } catch (YamlEngineException e) {
      throw new IllegalArgumentException("is not valid YAML: " + e.getMessage(), e);
    }
  }

  private AgentSettings document() {
    events.next();
    if (events.next().getEventId() != Event.ID.DocumentStart) {
      return AgentSettings.NONE;
    }
    Object top = value(events.next(), 0).orElse(AgentSettings.NONE);
    events.next();
    if (top instanceof AgentSettings settings && events.next().getEventId() == Event.ID.StreamEnd) {
      return settings;
    }
    throw new IllegalArgumentException("is not one block of keys and values");
  }

  private Optional<Object> value(Event first, int depth) {
    if (first instanceof AliasEvent alias) {
      String name = alias.getAlias().getValue();
      Anchored earlier = anchors.get(name);
      if (earlier == null) {
        throw new IllegalArgumentException(
            "has no anchor above the alias *" + Excerpts.line(name, 60) + "; put text in quotes");
      }
      count(earlier.size());
      return earlier.value();
    }
    if (depth > DEEPEST) {
      throw new IllegalArgumentException("is nested deeper than the limit of " + DEEPEST);
    }
    int before = values;
    count(1);
    Optional<Object> value;
    if (first instanceof ScalarEvent scalar) {
      // To YAML, "!Write" is a tag on nothing.
      boolean isNull = scalar.isPlain() && NULLS.contains(scalar.getValue());
      value = isNull ? scalar.getTag().map(Object.class::cast) : Optional.of(scalar.getValue());
    } else {
      value = Optional.of(first.getEventId() == Event.ID.MappingStart ? block(depth) : list(depth));
    }
    ((NodeEvent) first)
        .getAnchor()
        .ifPresent(name -> anchors.put(name.getValue(), new Anchored(value, values - before)));
    return value;
  }

  private void count(int more) {
    values += more;
    if (values > MOST_VALUES) {
      throw new IllegalArgumentException(
          "has more than the limit of " + MOST_VALUES + " values, with its aliases written out");
    }
  }

  private List<Object> list(int depth) {
    List<Object> list = new ArrayList<>();
    for (Event at = events.next(); at.getEventId() != Event.ID.SequenceEnd; at = events.next()) {
      value(at, depth + 1).ifPresent(list::add);
    }
    return List.copyOf(list);
  }

  private AgentSettings block(int depth) {
    List<Setting> own = new ArrayList<>();
    List<Setting> merged = new ArrayList<>();
    for (Event at = events.next(); at.getEventId() != Event.ID.MappingEnd; at = events.next()) {
      if (!(value(at, depth + 1).orElse("") instanceof String key)) {
        throw new IllegalArgumentException("has a key that is not text");
      }
      Optional<Object> value = value(events.next(), depth + 1);
      if (key.equals("<<")) {
        value.stream()
            .flatMap(one -> one instanceof List<?> many ? many.stream() : Stream.of(one))
            .filter(AgentSettings.class::isInstance)
            .forEach(block -> merged.addAll(((AgentSettings) block).all()));
      } else {
        value.ifPresent(given -> own.add(new Setting(key, given)));
      }
    }
    merged.removeIf(setting -> own.stream().anyMatch(mine -> mine.key().equals(setting.key())));
    merged.addAll(own);
    return new AgentSettings(merged);
  }
}
