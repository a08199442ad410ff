package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The library's values as the API writes them. A record is an object of its components, whose names
 * are already fixed by the stored format; an empty optional is null, a constant is in lower case
 * and a duration is in milliseconds.
 */
final class ValueJson {
  private static final Pattern WORD_START = Pattern.compile("(?<=[a-z])(?=[A-Z])");

  private ValueJson() {}

  /** A type's name, such as {@code usage_limit}. */
  static String kind(Class<?> type) {
    return WORD_START.matcher(type.getSimpleName()).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  static JsonNode of(Object value) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (value instanceof String || value instanceof Instant || value instanceof Path) {
      return nodes.textNode(value.toString());
    } else if (value instanceof Boolean flag) {
      return nodes.booleanNode(flag);
    } else if (value instanceof Integer || value instanceof Long) {
      return nodes.numberNode(((Number) value).longValue());
    } else if (value instanceof BigDecimal number) {
      return nodes.numberNode(number);
    } else if (value instanceof Duration duration) {
      return nodes.numberNode(duration.toMillis());
    } else if (value instanceof Enum<?> constant) {
      return nodes.textNode(Json.label(constant));
    } else if (value instanceof Optional<?> optional) {
      return optional.isPresent() ? of(optional.get()) : nodes.nullNode();
    } else if (value instanceof OptionalDouble optional) {
      return optional.isPresent() ? nodes.numberNode(optional.getAsDouble()) : nodes.nullNode();
    } else if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? nodes.numberNode(optional.getAsLong()) : nodes.nullNode();
    } else if (value instanceof List<?> list) {
      return Json.array(list, ValueJson::of);
    } else if (value instanceof Map<?, ?> map) {
      ObjectNode object = Json.object();
      map.forEach((key, held) -> object.set(key.toString(), of(held)));
      return object;
    }
    return value instanceof JsonNode node ? node : composite(value);
  }

  /** An object of these names and values, in turn. */
  static ObjectNode fields(Object... namesAndValues) {
    ObjectNode object = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.set((String) namesAndValues[i], of(namesAndValues[i + 1]));
    }
    return object;
  }

  private static JsonNode composite(Object value) {
    if (value instanceof ToolCall call) {
      return fields("id", call.id(), "kind", call.kind(), "title", call.title())
          .setAll(fields("paths", call.paths(), "input", call.input()));
    } else if (value instanceof Usage usage) {
      return fields("inputTokens", usage.inputTokens(), "outputTokens", usage.outputTokens())
          .set("cost", of(usage.cost()));
    } else if (value instanceof Message message) {
      return fields("turn", message.turn(), "role", message.role())
          .setAll(fields("text", message.text(), "outcome", message.outcome()));
    } else if (value instanceof CheckResult check) {
      return fields("passed", check.passed(), "summary", check.summary(), "output", check.output());
    } else if (value instanceof FailureCause) {
      return fields("kind", kind(value.getClass())).setAll(components(value, Set.of()));
    } else if (value instanceof Prompt prompt) {
      return of(prompt.text());
    }
    return components(value, Set.of());
  }

  /** A public record, but for some of its components. */
  static ObjectNode components(Object record, Set<String> leftOut) {
    ObjectNode object = Json.object();
    for (RecordComponent component : record.getClass().getRecordComponents()) {
      try {
        if (!leftOut.contains(component.getName())) {
          object.set(component.getName(), of(component.getAccessor().invoke(record)));
        }
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("the API has no form for " + record.getClass(), e);
      }
    }
    return object;
  }
}
