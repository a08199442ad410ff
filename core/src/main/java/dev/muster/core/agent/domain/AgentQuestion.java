package dev.muster.core.agent.domain;

import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an agent asks its user in the middle of a turn. An answer maps the id of each field to its
 * values, of which only {@link Kind#MANY_OF} can have several.
 *
 * @param fields none, if the agent only wants to be told to go on
 */
public record AgentQuestion(String text, List<Field> fields) {
  public AgentQuestion {
    fields = List.copyOf(fields);
  }

  /** A question with the one field {@code answer}: one of these choices, or any text if none. */
  public static AgentQuestion of(String text, String... choices) {
    List<Option> options = Stream.of(choices).map(value -> new Option(value, value)).toList();
    Kind kind = options.isEmpty() ? Kind.TEXT : Kind.ONE_OF;
    return new AgentQuestion(text, List.of(new Field("answer", "", kind, options, true)));
  }

  /** What is wrong with an answer; empty if it fits. */
  public Optional<String> problem(Map<String, List<String>> answer) {
    for (String id : answer.keySet()) {
      if (fields.stream().noneMatch(field -> field.id().equals(id))) {
        return Optional.of("the question has no field '" + Excerpts.line(id, 100) + "'");
      }
    }
    return fields.stream()
        .filter(field -> !field.takes(answer.getOrDefault(field.id(), List.of())))
        .map(field -> "the answer does not fit the field '" + Excerpts.line(field.id(), 100) + "'")
        .findFirst();
  }

  /** What a field takes. More kinds may be added. */
  public enum Kind {
    TEXT,
    NUMBER,
    /** {@code true} or {@code false}. */
    BOOLEAN,
    ONE_OF,
    MANY_OF
  }

  /** A value to choose, and the words to show for it. */
  public record Option(String value, String label) {}

  /** One thing to fill in. */
  public record Field(String id, String label, Kind kind, List<Option> options, boolean required) {
    public Field {
      options = List.copyOf(options);
    }

    private boolean takes(List<String> values) {
      return values.isEmpty()
          ? !required
          : (values.size() == 1 || kind == Kind.MANY_OF) && values.stream().allMatch(this::takes);
    }

    private boolean takes(String value) {
      return switch (kind) {
        case TEXT -> true;
        case NUMBER -> value.matches("-?\\d{1,30}(\\.\\d{1,30})?");
        case BOOLEAN -> value.equals("true") || value.equals("false");
        case ONE_OF, MANY_OF -> options.stream().anyMatch(option -> option.value().equals(value));
      };
    }
  }
}
